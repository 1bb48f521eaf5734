// CSV that a spreadsheet takes for no formula. It has no place for notes.
#pragma once

#include <string>

#include "views/render/render_input.h"

namespace jfrview {

Status RenderCsv(const RenderInput& input, bool with_notes, Output& output);

}  // namespace jfrview
