// The one route from a question to its answer, for the agent, the tool and the library:
//
//   Request -> Question -> Source -> window -> plan -> Answer -> text
//
// Question::Resolve takes the first step, the caller opens the source, and views/render takes the
// last.
#pragma once

#include "views/result/answer.h"
#include "views/run/reading.h"

namespace jfrview {

StatusOr<Answer> AnswerQuestion(const Question& question, const Source& source,
                                Resources resources);

}  // namespace jfrview
