// The full screen of watch: lines out, keys in. Only this knows termpaint.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

struct ScreenLine {
  enum class Style : uint8_t { kPlain, kBold, kBar, kAlarmBar, kAlarm, kNote };

  std::string text;
  Style style = Style::kPlain;

  friend bool operator==(const ScreenLine&, const ScreenLine&) = default;
};

struct ScreenSize {
  int columns = 0;
  int rows = 0;
};

// A character, or a name as in the DOM's KeyboardEvent.code, such as "ArrowUp" or "Shift+Tab".
using KeyName = std::string;

// It has the terminal for as long as it lives, except after Ctrl-Z.
class Screen {
 public:
  static StatusOr<std::unique_ptr<Screen>> Open(UniqueFd keyboard);
  virtual ~Screen() = default;

  // At least one cell.
  virtual ScreenSize size() const = 0;

  // From the top. A line that is too wide is cut and ends in '>'. Control characters are spelled.
  virtual Status Show(std::vector<ScreenLine> lines) = 0;

  // Until there are keys, the size changes, `other` can be read, or the time is over.
  virtual StatusOr<std::vector<KeyName>> Wait(int other, absl::Duration timeout) = 0;
};

}  // namespace jfrview
