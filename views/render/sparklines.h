#pragma once

#include <string>

#include "views/result/sheet.h"

namespace jfrview {

// A line for each column of a sheet whose rows are equal steps of time, in order, with the time in
// the first column. jcmd garbles what is not ASCII, so it gets no `unicode`.
std::string RenderSparklines(const Sheet& sheet, bool unicode, const absl::TimeZone& zone);

}  // namespace jfrview
