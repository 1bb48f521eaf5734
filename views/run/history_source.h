// Questions about a store's history, which has chunks of its own.
#pragma once

#include "parser/recording/source.h"
#include "parser/recording/window.h"
#include "views/request/question.h"
#include "views/run/reading.h"

namespace jfrview {

// `whole` with the summaries that the question reads in place of its recording.
StatusOr<Source> SourceOfHistory(Question::HistoryUse use, const Source& whole);

// The history counts by the minute, so a rate over part of one would be wrong.
WindowLimits InWholeMinutes(const WindowLimits& limits, const Recording& recording);

// Says in the history's own words why an answer is empty.
void ExplainEmptyHistory(Question::HistoryUse use, const Source& whole, Reading& reading);

// Whether there are enough minutes before `end` for the rules that read them.
bool HasHistoryForRules(const Source& source, int64_t end);

}  // namespace jfrview
