#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/secrets/secrets.h"

namespace jfrview {

// Replacements in one text. All are found in the text as it was, so that none can hide part of what
// another looks for.
class TextEdits {
 public:
  // Borrows `replacement`.
  void Add(Stretch stretch, std::string_view replacement = kMask) {
    if (stretch.begin < stretch.end) edits_.push_back({stretch, replacement});
  }

  // One that lies within another gives way to it. Two that overlap otherwise are masked together.
  std::string Apply(std::string_view text) &&;

 private:
  struct Edit {
    Stretch stretch;
    std::string_view replacement;
  };

  std::vector<Edit> edits_;
};

}  // namespace jfrview
