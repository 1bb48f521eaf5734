// The files of definitions/, which the build compiles in.
#pragma once

#include "base/embedded_file.h"

namespace jfrview {

std::span<const EmbeddedFile> BuiltinFiles();

}  // namespace jfrview
