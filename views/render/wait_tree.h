// The rows of BLOCKERS() as text.
#pragma once

#include "views/render/text_table.h"

namespace jfrview {

Status RenderWaitTree(const Sheet& sheet, const TextStyle& style, Output& output);

}  // namespace jfrview
