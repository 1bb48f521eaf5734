#pragma once

#include <cstdlib>
#include <string_view>

namespace jfrview {

// Empty if it is not set.
inline std::string_view EnvironmentVariable(const char* name) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace jfrview
