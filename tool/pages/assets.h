// The files of assets/, which the build compiles in.
#pragma once

#include "base/embedded_file.h"

namespace jfrview {

std::span<const EmbeddedFile> PageAssets();

inline std::string_view Asset(std::string_view name) { return TextOfFile(PageAssets(), name); }

}  // namespace jfrview
