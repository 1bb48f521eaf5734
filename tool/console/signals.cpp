#include "tool/console/signals.h"

namespace jfrview {

SignalStack::SignalStack() : memory_(64 << 10) {
  const stack_t stack{.ss_sp = memory_.data(), .ss_size = memory_.size()};
  sigaltstack(&stack, &before_);
}

SignalStack::~SignalStack() { sigaltstack(&before_, nullptr); }

sigset_t SignalsFromOutside() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&signals, fault);
  return signals;
}

sigset_t SignalSet(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

}  // namespace jfrview
