#pragma once

#include <span>
#include <string>
#include <string_view>

namespace jfrview {

// The name that an agent would give the service. `command` is the main class or jar, with any
// arguments, and `options` are the JVM's.
std::string ServiceOfCommand(std::string_view command, std::span<const std::string> options);

}  // namespace jfrview
