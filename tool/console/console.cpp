#include "tool/console/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/environment.h"
#include "base/output_file.h"
#include "base/text.h"
#include "base/units.h"

namespace jfrview {
namespace {

constexpr std::string_view kWipeLine = "\r\x1B[K";

bool bar_is_shown = false;

bool StderrIsTerminal() {
  return isatty(STDERR_FILENO) != 0 && EnvironmentVariable("TERM") != "dumb";
}

std::optional<int> WidthOf(int fd) {
  winsize size{};
  return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? std::optional<int>(size.ws_col)
                                                               : std::nullopt;
}

void ToStderr(std::string_view text) { WriteAll(STDERR_FILENO, text).IgnoreError(); }

void PrintLabelled(std::string_view label, int colour, std::string_view message) {
  WipeProgressBar();
  const bool coloured = StderrIsTerminal() && EnvironmentVariable("NO_COLOR").empty();
  ToStderr(coloured ? fmt::format("\x1B[1;{}m{}\x1B[0m {}\n", colour, label, message)
                    : fmt::format("{} {}\n", label, message));
}

void DrawBar(std::string_view step, uint64_t done, uint64_t total) {
  constexpr size_t kCells = 30;
  std::string line = fmt::format("{} {}", step, FormatBytes(static_cast<int64_t>(done)));
  if (total != 0) {
    done = std::min(done, total);
    line = fmt::format("{} [{:{}}] {}%", step, std::string(done * kCells / total, '#'), kCells,
                       done * 100 / total);
  }
  line.resize(std::min<size_t>(line.size(), WidthOf(STDERR_FILENO).value_or(80) - 1));
  ToStderr(fmt::format("{}{}", kWipeLine, line));
  bar_is_shown = true;
}

}  // namespace

void WipeProgressBar() {
  if (std::exchange(bar_is_shown, false)) ToStderr(kWipeLine);
}

Status PrintOut(std::string_view text) {
  if (bar_is_shown && isatty(STDOUT_FILENO) != 0) WipeProgressBar();
  const Status written = WriteAll(STDOUT_FILENO, text);
  return IsDataError(written) ? DataError("cannot write the output: {}", written.message())
                              : written;
}

void PrintNotes(const Notes& notes) {
  constexpr int kYellow = 33;
  for (const Note& note : notes) PrintLabelled("Note:", kYellow, Printable(note.message));
}

void PrintError(const Status& status) {
  constexpr int kRed = 31;
  PrintLabelled("jfrview:", kRed, PrintableMessage(status));
}

void PrintHint(std::string_view line) {
  WipeProgressBar();
  ToStderr(fmt::format("{}\n", line));
}

std::optional<int> TerminalWidth() { return WidthOf(STDOUT_FILENO); }

Budget::Limits WithProgressBar() {
  if (!StderrIsTerminal()) return {};
  return {.progress = [next = Uptime() + absl::Seconds(1)](std::string_view step, uint64_t done,
                                                           uint64_t total) mutable {
    if (Uptime() < next) return;
    next = Uptime() + absl::Milliseconds(100);
    DrawBar(step, done, total);
  }};
}

}  // namespace jfrview
