// A table for each sheet, with the values as text shows them.
#pragma once

#include <string>

#include "views/render/render_input.h"

namespace jfrview {

Status RenderMarkdown(const RenderInput& input, Output& output);

// Printable, and not taken for markup.
std::string MarkdownText(std::string_view text);

}  // namespace jfrview
