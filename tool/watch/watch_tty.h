// Borrows the terminal, and gives it back however the process ends.
#pragma once

#include <string_view>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// Where the keys come from: stdin, or the controlling terminal if stdin has the recording. A usage
// error unless stdout is a terminal too.
StatusOr<UniqueFd> OpenKeyboard();

// There is at most one, since signal handlers share its state. It catches every signal that would
// end the process, restores the terminal, and lets the signal take its course.
class BorrowedTty {
 public:
  explicit BorrowedTty(int keyboard);
  BorrowedTty(const BorrowedTty&) = delete;
  BorrowedTty& operator=(const BorrowedTty&) = delete;
  ~BorrowedTty();

  // Keys then come one by one and without echo. In the background, it stops until it is in front.
  Status Take();
  void GiveBack();

  // What GiveBack writes. It is copied.
  void SetFarewell(std::string_view sequence);

  // Writes nothing while the terminal is given back.
  Status Write(std::string_view bytes);
};

}  // namespace jfrview
