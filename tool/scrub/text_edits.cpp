#include "tool/scrub/text_edits.h"

#include <algorithm>
#include <tuple>

namespace jfrview {

std::string TextEdits::Apply(std::string_view text) && {
  // Of two in one place the mask comes first, since it sorts before letters and slashes.
  std::ranges::sort(edits_, [](const Edit& a, const Edit& b) {
    return std::tie(a.stretch.begin, b.stretch.end, a.replacement) <
           std::tie(b.stretch.begin, a.stretch.end, b.replacement);
  });
  std::string edited;
  size_t copied = 0;
  for (auto next = edits_.begin(); next != edits_.end();) {
    Edit edit = *next++;
    for (; next != edits_.end() && next->stretch.begin < edit.stretch.end; ++next) {
      if (next->stretch.end > edit.stretch.end)
        edit = {{edit.stretch.begin, next->stretch.end}, kMask};
    }
    edited.append(text, copied, edit.stretch.begin - copied).append(edit.replacement);
    copied = edit.stretch.end;
  }
  return edited.append(text, copied);
}

}  // namespace jfrview
