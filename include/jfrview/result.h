// How the library reports failure. It throws only what the standard library or your callback does.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is an attribute.
#define JFRVIEW_EXPORT __attribute__((visibility("default")))

namespace jfrview::jfr {

struct Error {
  enum class Kind : std::uint8_t {
    // The call is wrong: a name, an option, a query or a value.
    kUsage,
    // The source cannot be read, or the file cannot be written.
    kData,
  };

  Kind kind;
  // For people. It says what and where.
  std::string message;
};

// A value or an error. Result<> has no value.
template <typename T = std::monostate>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  bool ok() const { return content_.index() == 0; }

  // Asking for the one that it lacks throws std::bad_variant_access.
  const Error& error() const { return std::get<1>(content_); }
  T& operator*() & { return std::get<0>(content_); }
  const T& operator*() const& { return std::get<0>(content_); }
  T operator*() && { return std::get<0>(std::move(content_)); }
  T* operator->() & { return &**this; }
  const T* operator->() const& { return &**this; }
  // What it led to would be gone at the end of the statement. Give the Result a name.
  void operator->() const&& = delete;

 private:
  std::variant<T, Error> content_;
};

// What one must know to trust an answer, such as that part of the data is damaged.
struct Note {
  // As in the tool's JSON: "damaged", "gap", ...
  std::string code;
  std::string message;
};

using Notes = std::vector<Note>;

}  // namespace jfrview::jfr
