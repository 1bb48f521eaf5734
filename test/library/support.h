#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include <catch_amalgamated.hpp>
#include <jfrview/reader.h>
#include <jfrview/writer.h>

namespace jfrview::jfr {

using namespace std::chrono_literals;

// When the sample recording starts.
inline constexpr Time kNoon{1'700'049'600s};

template <typename T>
T Must(Result<T> result) {
  if (!result.ok()) FAIL(result.error().message);
  return *std::move(result);
}

template <typename T>
std::string UsageErrorOf(const Result<T>& result) {
  REQUIRE_FALSE(result.ok());
  CHECK(result.error().kind == Error::Kind::kUsage);
  return result.error().message;
}

inline auto Says(const std::string& words) { return Catch::Matchers::ContainsSubstring(words); }

// An empty folder that goes with this.
class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "jfrview-XXXXXX") {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
  }
  Folder(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  bool empty() const { return std::filesystem::is_empty(path_); }

 private:
  std::string path_;
};

inline std::string BytesOf(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

inline std::vector<Value> ValuesOf(const std::string& file, const std::string& types,
                                   std::string_view path) {
  std::vector<Value> values;
  for (const Event& event : Must(Recording::Open(file)).Read(types))
    values.push_back(Must(event.Get(path)));
  return values;
}

}  // namespace jfrview::jfr
