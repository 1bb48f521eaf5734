// A table for each sheet, with the values as text shows them.
#pragma once

#include <string>

#include "views/render/report.h"

namespace jfrview {

Status RenderMarkdown(const RenderInput& report, const Budget& budget, std::string& out);

// Printable, and not taken for markup.
std::string MarkdownText(std::string_view text);

}  // namespace jfrview
