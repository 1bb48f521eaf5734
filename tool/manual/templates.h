// The files of templates/, which the build compiles in.
#pragma once

#include "base/embedded_file.h"

namespace jfrview {

std::span<const EmbeddedFile> ManualTemplates();

}  // namespace jfrview
