// Questions about a store's history, which has chunks of its own.
#pragma once

#include "parser/recording/source.h"
#include "parser/recording/window.h"
#include "views/request/question.h"
#include "views/run/reading.h"

namespace jfrview {

// `whole` with the summaries that the question reads in place of its recording, and no baseline.
StatusOr<Source> SourceOfHistory(Question::HistoryUse use, const Source& whole);

// The request's window. A time of day means the same for all that the store has, whichever part of
// it is read. `whole` has a history that can be read.
StatusOr<WindowLimits> LimitsInHistory(const Request& request, const Source& whole);

// The history counts by the minute, so a rate over part of one would be wrong.
WindowLimits InWholeMinutes(const WindowLimits& limits, const Recording& recording);

// If several JVMs have minutes at the same time in the window.
Notes NotesOnCompany(const Recording& recording, const Window& window);

// Says in the history's own words why an answer is empty.
void ExplainEmptyHistory(Question::HistoryUse use, const Source& whole, Reading& reading);

// Whether there are enough minutes before `end` for the rules that read them.
bool HasHistoryForRules(const Source& source, int64_t end);
// What those rules could not see.
Notes NotesForRules(const Source& source);

}  // namespace jfrview
