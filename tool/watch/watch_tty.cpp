#include "tool/watch/watch_tty.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "base/environment.h"
#include "base/file.h"
#include "base/lists.h"
#include "base/output_file.h"
#include "tool/console/signals.h"

namespace jfrview {
namespace {

// What a signal handler needs.
struct {
  std::atomic<bool> is_taken = false;
  int keyboard = -1;
  termios modes{};
  std::array<char, 256> farewell{};
  std::atomic<size_t> farewell_size = 0;
} tty_loan;

// Safe in a signal handler.
void RestoreTty() {
  if (!tty_loan.is_taken) return;
  // In the background the terminal is somebody else's, and touching it would stop the process.
  if (const pid_t front = tcgetpgrp(tty_loan.keyboard); front <= 0 || front == getpgrp()) {
    tcsetattr(tty_loan.keyboard, TCSANOW, &tty_loan.modes);
    // A terminal that takes no output must not keep the process from ending.
    constexpr int kPatienceInMillis = 1000;
    if (pollfd out{STDOUT_FILENO, POLLOUT, 0}; poll(&out, 1, kPatienceInMillis) == 1)
      std::ignore = write(STDOUT_FILENO, tty_loan.farewell.data(), tty_loan.farewell_size);
  }
  tty_loan.is_taken = false;
}

void RestoreTtyAndDie(int signal) {
  RestoreTty();
  std::ignore = std::signal(signal, SIG_DFL);
  std::ignore = std::raise(signal);
}

bool EndsProcess(int signal) {
  constexpr int kHarmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
  return !IsIn(kHarmless, signal);
}

// A signal that is ignored, as under nohup, stays so.
void ReplaceHandlers(void (*from)(int), void (*to)(int)) {
  struct sigaction action{};
  action.sa_handler = to;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction before{};
    if (EndsProcess(signal) && sigaction(signal, nullptr, &before) == 0 &&
        before.sa_handler == from)
      sigaction(signal, &action, nullptr);
  }
}

}  // namespace

StatusOr<UniqueFd> OpenKeyboard() {
  constexpr std::string_view kInstead = "For a pipe or a file, use: jfrview view VIEW SOURCE";
  if (isatty(STDOUT_FILENO) == 0)
    return UsageError("watch needs a terminal, but stdout is not one. {}", kInstead);
  if (EnvironmentVariable("TERM") == "dumb")
    return UsageError("watch needs a terminal that can move its cursor, and TERM is dumb");
  UniqueFd keyboard(isatty(STDIN_FILENO) != 0 ? dup(STDIN_FILENO)
                                              : open("/dev/tty", O_RDONLY | O_CLOEXEC));
  if (!keyboard) return UsageError("watch needs a terminal to read keys from. {}", kInstead);
  return keyboard;
}

BorrowedTty::BorrowedTty(int keyboard) {
  tty_loan.keyboard = keyboard;
  ReplaceHandlers(SIG_DFL, RestoreTtyAndDie);
}

BorrowedTty::~BorrowedTty() {
  GiveBack();
  ReplaceHandlers(RestoreTtyAndDie, SIG_DFL);
}

Status BorrowedTty::Take() {
  const auto failure = [] {
    return DataError("cannot set up the terminal: {}", LastSystemError());
  };
  // This waits for the foreground. Until then the modes are those of the shell's line editor.
  while (tcdrain(tty_loan.keyboard) != 0) {
    if (errno != EINTR) return failure();
  }
  if (!tty_loan.is_taken && tcgetattr(tty_loan.keyboard, &tty_loan.modes) != 0) return failure();
  tty_loan.is_taken = true;
  termios modes = tty_loan.modes;
  modes.c_lflag &= ~(ICANON | ECHO | IEXTEN);
  // Ctrl-S would freeze the screen, whose data would go on looking fresh.
  modes.c_iflag &= ~(IXON | ICRNL);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  return tcsetattr(tty_loan.keyboard, TCSANOW, &modes) == 0 ? OkStatus() : failure();
}

void BorrowedTty::GiveBack() {
  // So that no handler says farewell a second time.
  const BlockedSignals blocked(SignalsFromOutside());
  RestoreTty();
}

void BorrowedTty::SetFarewell(std::string_view sequence) {
  tty_loan.farewell_size = sequence.copy(tty_loan.farewell.data(), tty_loan.farewell.size());
}

Status BorrowedTty::Write(std::string_view bytes) {
  const Status written = tty_loan.is_taken ? WriteAll(STDOUT_FILENO, bytes) : OkStatus();
  return written.ok() ? written : DataError("cannot write to the terminal: {}", written.message());
}

}  // namespace jfrview
