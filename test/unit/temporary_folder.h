#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <catch_amalgamated.hpp>

namespace jfrview {

struct TemporaryFolder {
  TemporaryFolder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
  std::string path = "/tmp/unit-test-XXXXXX";
};

}  // namespace jfrview
