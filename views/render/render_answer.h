// The last step of a request: from an answer to its text, in the request's format.
#pragma once

#include <string>

#include "base/budget.h"
#include "views/render/output.h"
#include "views/request/request.h"
#include "views/result/answer.h"

namespace jfrview {

// Only JSON holds the notes. The tool prints them apart, to stderr. With a drain, it gives only the
// end of the text.
StatusOr<std::string> RenderAnswer(const Answer& answer, const Request& request,
                                   const Budget& budget, Drain drain = nullptr);

// jcmd has only one stream, so the notes and the span of the data follow in the text, unless the
// format is for programs.
StatusOr<std::string> RenderAnswerForJcmd(const Answer& answer, const Request& request,
                                          const Budget& budget);

}  // namespace jfrview
