#pragma once

#include <span>
#include <string_view>

namespace jfrview {

struct BuiltinFile {
  std::string_view name;
  std::string_view text;
};

// The files in definitions/, which the build embeds.
std::span<const BuiltinFile> BuiltinFiles();

}  // namespace jfrview
