// The files of src/pages/assets, which the build puts into the tool.
#pragma once

#include <span>
#include <string_view>

#include "views/builtin_files.h"

namespace jfrview {

std::span<const BuiltinFile> PageAssets();

inline std::string_view Asset(std::string_view name) {
  for (const BuiltinFile& file : PageAssets()) {
    if (file.name == name) return file.text.substr(file.text.find_first_not_of('\n'));
  }
  return {};
}

}  // namespace jfrview
