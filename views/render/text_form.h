#pragma once

#include <string>

#include "base/status.h"
#include "views/render/text_table.h"
#include "views/result/sheet.h"

namespace jfrview {

// Appends the first row of a sheet as labels and values, in the layout of JDK 25's `jfr view`.
Status RenderTextForm(const Sheet& sheet, const TextStyle& style, std::string& out);

}  // namespace jfrview
