// Which thread gets a signal, and on which stack.
#pragma once

#include <csignal>
#include <initializer_list>
#include <vector>

namespace jfrview {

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

sigset_t SignalSet(std::initializer_list<int> signals);

}  // namespace jfrview
