#pragma once

#include "parser/recording/source.h"
#include "views/request/question.h"

namespace jfrview {

// The source as a question about thread samples sees it. One that is about nothing else goes by
// their times, so it is fresh even when the JVM has stopped writing its recording. Empty if the
// source serves as it is.
std::optional<Source> SourceWithSamples(const Question& question, const Source& source);

}  // namespace jfrview
