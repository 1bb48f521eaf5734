// The regular expressions of --redact-pattern.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <re2/re2.h>

#include "base/note.h"
#include "parser/recording/scan.h"
#include "tool/scrub/text_edits.h"

namespace jfrview {

// RE2 never backtracks, so no pattern can hang on a thread dump.
class Patterns {
 public:
  // A UsageError says what is wrong with it.
  Status Add(const std::string& pattern);
  bool empty() const { return patterns_.empty(); }

  // Masks all matches in one part of `text`, taking that for the whole.
  void FindIn(std::string_view text, Stretch part, TextEdits& edits);

  // On those that have matched nothing so far, and on those that match what is never changed.
  Notes NotesOn(const Scan& scan) const;

 private:
  struct Pattern {
    std::unique_ptr<RE2> expression;
    bool has_matched = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace jfrview
