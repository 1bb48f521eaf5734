// What scripts/fuzz drives with libFuzzer, and the unit tests with its finds and with seeded
// damage. Each takes any bytes, throws std::logic_error if a promise is broken, and says whether
// the bytes got as far as an answer.
#pragma once

#include <string_view>

#include "parser/recording/recording.h"
#include "views/answer_question.h"

namespace jfrview {

// A recording, through some views, sometimes scrub, and one of print, summary and metadata.
bool FuzzChunk(std::string_view bytes);

// A file of thread dumps, through a view of threads.
bool FuzzDump(std::string_view text);

// A query or a view file, over the sample recording.
bool FuzzSql(std::string_view text);

// A request on the attach socket, and the words of its command.
bool FuzzAttach(std::string_view bytes);

// All steps of a request with the built-in views, to the text that jcmd would get.
StatusOr<std::string> TextOfAnswer(const Request& request, const Source& source,
                                   Resources resources);

// The bytes as a file that has no name.
StatusOr<Recording> RecordingOf(std::string_view bytes);

}  // namespace jfrview
