// From sheets to the text of an answer, in any format.
#pragma once

#include <string>

#include "views/data_formats.h"
#include "views/request.h"
#include "views/text_table.h"

namespace jfrview {

Status Render(const Report& report, const Request& request, const Budget& budget, std::string& out);

// Printable, but with its line ends.
std::string PrintableLines(std::string_view text);

}  // namespace jfrview
