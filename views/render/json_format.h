// An object for each sheet, with its notes.
#pragma once

#include <string>

#include "views/render/render_input.h"

namespace jfrview {

Status RenderJson(const RenderInput& input, Output& output);

// In double quotes, valid UTF-8, and with no control character unescaped.
std::string JsonString(std::string_view text);

}  // namespace jfrview
