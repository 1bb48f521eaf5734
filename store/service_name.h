// The name by which the JVMs of one service share a budget. It is also the name of a folder.
#pragma once

#include <string>
#include <string_view>

namespace jfrview {

// Letters, digits, '.', '_' and '-'; up to 100, and no '.' first.
bool IsServiceName(std::string_view name);

// From the system properties sun.java.command, java.class.path and catalina.base; any can be empty.
std::string InferServiceName(std::string_view command, std::string_view class_path,
                             std::string_view catalina_base);

}  // namespace jfrview
