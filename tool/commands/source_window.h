// The first steps of the commands that read a source.
#pragma once

#include <span>
#include <string>

#include "parser/recording/scan.h"
#include "parser/recording/source.h"
#include "views/request/question.h"

namespace jfrview {

// A word can also pick JVMs. Its files are mapped.
StatusOr<Source> OpenForTool(std::span<const std::string> words, Preparation preparation,
                             const Budget& budget);

// With any source that it is to be compared with.
StatusOr<Source> OpenForQuestion(std::span<const std::string> words, const Question& question,
                                 const Budget& budget);

// Opens a source, and has `read` go through a prepared scan of the request's window, which by
// default is everything. Then prints the notes.
Status WithScan(std::span<const std::string> words, const Request& request, Budget& budget,
                absl::FunctionRef<Status(Scan&)> read, Preparation preparation = {});
Status WithScan(Source source, const Request& request, Budget& budget,
                absl::FunctionRef<Status(Scan&)> read);

// Fails if the window is empty. The notes of WithScan give the span that does exist.
Status RequireData(const Scan& scan);

}  // namespace jfrview
