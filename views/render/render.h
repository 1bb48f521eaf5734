// From sheets to the text of an answer, in any format.
#pragma once

#include <string>

#include "views/render/render_input.h"
#include "views/render/text_table.h"
#include "views/request/request.h"

namespace jfrview {

Status Render(const RenderInput& input, const Request& request, Output& output);

}  // namespace jfrview
