// From sheets to the text of an answer, in any format.
#pragma once

#include <string>

#include "views/report.h"
#include "views/request.h"
#include "views/text_table.h"

namespace jfrview {

Status Render(const Report& report, const Request& request, const Budget& budget, std::string& out);

}  // namespace jfrview
