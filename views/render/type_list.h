#pragma once

#include <string>

#include "views/result/sheet.h"

namespace jfrview {

// The event types as the JDK's `types` shows them: short names in two columns, without experimental
// types.
std::string RenderTypeList(const Sheet& types);

}  // namespace jfrview
