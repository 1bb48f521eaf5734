// Borrows the terminal, and gives it back however the process ends.
#pragma once

#include <csignal>
#include <string_view>
#include <vector>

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

// While it lives, its thread can handle a signal even if its stack has overflowed.
class SignalStack {
 public:
  SignalStack();
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack();

 private:
  std::vector<char> memory_;
  stack_t before_{};
};

// While it lives, its thread does not get these signals, nor do threads that it starts.
class BlockedSignals {
 public:
  explicit BlockedSignals(const sigset_t& signals) {
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// All but those that a thread gets for a fault of its own.
sigset_t SignalsFromOutside();

}  // namespace jfrview
