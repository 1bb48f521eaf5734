#pragma once

#include "views/run/reading.h"

namespace jfrview {

// What the store has for the part of a request's window that is older than the recording. For the
// view `history`, the incidents in its window.
Notes NotesFromHistory(const Question& question, const Source& source, Budget& budget);

}  // namespace jfrview
