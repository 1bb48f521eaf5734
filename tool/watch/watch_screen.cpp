#include "tool/watch/watch_screen.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <termpaint.h>

#include "base/environment.h"
#include "base/file.h"
#include "base/text.h"
#include "tool/console/signals.h"
#include "tool/watch/watch_tty.h"

namespace jfrview {
namespace {

ScreenSize SizeOfTerminal() {
  // Each cell takes memory, and a serial line tells no size.
  constexpr int kMostCells = 1000;
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return {size.ws_col == 0 ? 80 : std::min<int>(size.ws_col, kMostCells),
          size.ws_row == 0 ? 24 : std::min<int>(size.ws_row, kMostCells)};
}

class PaintedScreen final : public Screen {
 public:
  explicit PaintedScreen(UniqueFd keyboard) : keyboard_(std::move(keyboard)) {
    termpaint_integration_init(
        &output_, [](termpaint_integration* output) { termpaint_integration_deinit(output); },
        [](termpaint_integration* output, const char* data, int length) {
          static_cast<Output*>(output)->bytes.append(data, length);
        },
        [](termpaint_integration*) {});
    terminal_ = termpaint_terminal_new(&output_);
    termpaint_terminal_set_event_cb(
        terminal_,
        [](void* self, termpaint_event* event) { static_cast<PaintedScreen*>(self)->Hear(*event); },
        this);
    termpaint_terminal_set_cursor_visible(terminal_, false);
    termpaint_terminal_setup_fullscreen(terminal_, size_.columns, size_.rows, "+kbdsig");
    tty_.SetFarewell(termpaint_terminal_restore_sequence(terminal_));
  }
  ~PaintedScreen() override { termpaint_terminal_free(terminal_); }

  Status Start() {
    if (!signals_) return DataError("cannot wait for signals: {}", LastSystemError());
    RETURN_IF_ERROR(tty_.Take());
    return Send();
  }

  ScreenSize size() const override { return size_; }

  Status Show(std::vector<ScreenLine> lines) override {
    if (lines == shown_ && !is_spoilt_) return OkStatus();
    shown_ = std::move(lines);
    termpaint_surface_clear(surface(), TERMPAINT_DEFAULT_COLOR, TERMPAINT_DEFAULT_COLOR);
    for (size_t row = 0; row < shown_.size(); ++row) Paint(static_cast<int>(row), shown_[row]);
    termpaint_terminal_flush(terminal_, std::exchange(is_spoilt_, false));
    return Send();
  }

  StatusOr<std::vector<KeyName>> Wait(int other, absl::Duration timeout) override {
    pollfd states[] = {
        {signals_.get(), POLLIN, 0}, {keyboard_.get(), POLLIN, 0}, {other, POLLIN, 0}};
    poll(states, 3, static_cast<int>(absl::ToInt64Milliseconds(timeout)));
    // After a stop, the keys that were there may have gone to the shell.
    if (states[0].revents != 0) {
      RETURN_IF_ERROR(HandleSignal());
    } else if (states[1].revents != 0) {
      RETURN_IF_ERROR(ReadKeys());
    }
    return std::exchange(keys_, {});
  }

 private:
  struct Output : termpaint_integration {
    std::string bytes;
  };

  termpaint_surface* surface() const { return termpaint_terminal_get_surface(terminal_); }

  Status Send() { return tty_.Write(std::exchange(output_.bytes, {})); }

  bool Fits(const std::string& text) const {
    termpaint_text_measurement* measurement = termpaint_text_measurement_new(surface());
    termpaint_text_measurement_feed_utf8(measurement, text.data(), static_cast<int>(text.size()),
                                         true);
    const int width = termpaint_text_measurement_last_width(measurement);
    termpaint_text_measurement_free(measurement);
    return width <= size_.columns;
  }

  void Paint(int row, const ScreenLine& line) {
    using enum ScreenLine::Style;
    const bool is_bar = line.style == kBar || line.style == kAlarmBar;
    termpaint_attr* look = termpaint_attr_new(TERMPAINT_DEFAULT_COLOR, TERMPAINT_DEFAULT_COLOR);
    if (has_colour_ && (line.style == kAlarm || line.style == kAlarmBar))
      termpaint_attr_set_fg(look, TERMPAINT_COLOR_RED);
    if (has_colour_ && line.style == kNote) termpaint_attr_set_fg(look, TERMPAINT_COLOR_YELLOW);
    if (line.style == kBold || line.style == kAlarm)
      termpaint_attr_set_style(look, TERMPAINT_STYLE_BOLD);
    if (is_bar) termpaint_attr_set_style(look, TERMPAINT_STYLE_INVERSE);
    const std::string text = Printable(line.text);
    const std::string padded = text + std::string(is_bar ? size_.columns : 0, ' ');
    termpaint_surface_write_with_attr(surface(), 0, row, padded.c_str(), look);
    if (!Fits(text))
      termpaint_surface_write_with_attr(surface(), size_.columns - 1, row, ">", look);
    termpaint_attr_free(look);
  }

  Status ReadKeys() {
    std::array<char, 256> bytes{};
    const ssize_t count = read(keyboard_.get(), bytes.data(), bytes.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return OkStatus();
    if (count <= 0) return DataError("the terminal is gone");
    termpaint_terminal_add_input_data(terminal_, bytes.data(), count);
    // termpaint tells Escape from the start of a sequence by asking the terminal something.
    return Send();
  }

  void Hear(const termpaint_event& event) {
    if (event.type == TERMPAINT_EV_KEY) {
      keys_.push_back(fmt::format("{}{}", event.key.modifier == TERMPAINT_MOD_SHIFT ? "Shift+" : "",
                                  std::string_view(event.key.atom, event.key.length)));
    } else if (event.type == TERMPAINT_EV_CHAR) {
      const std::string_view character(event.c.string, event.c.length);
      if (event.c.modifier == TERMPAINT_MOD_CTRL) {
        is_spoilt_ |= character == "l";
      } else {
        keys_.emplace_back(character);
      }
    }
  }

  Status HandleSignal() {
    signalfd_siginfo info{};
    if (read(signals_.get(), &info, sizeof info) != sizeof info) return OkStatus();
    if (info.ssi_signo == SIGTSTP) Suspend();
    // SIGCONT also follows a SIGSTOP, after which the shell has put its own modes back.
    if (info.ssi_signo != SIGWINCH) {
      RETURN_IF_ERROR(tty_.Take());
      termpaint_terminal_unpause(terminal_);
    }
    size_ = SizeOfTerminal();
    termpaint_surface_resize(surface(), size_.columns, size_.rows);
    is_spoilt_ = true;
    return Send();
  }

  void Suspend() {
    tty_.GiveBack();
    const sigset_t stop = SignalSet({SIGTSTP});
    std::ignore = std::raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
    pthread_sigmask(SIG_BLOCK, &stop, nullptr);
    // The caller takes the terminal again, so the SIGCONT must not do that too.
    const sigset_t resume = SignalSet({SIGCONT});
    const timespec at_once{};
    sigtimedwait(&resume, nullptr, &at_once);
  }

  const sigset_t awaited_ = SignalSet({SIGTSTP, SIGCONT, SIGWINCH});
  const BlockedSignals blocked_{awaited_};
  const UniqueFd signals_{signalfd(-1, &awaited_, SFD_CLOEXEC | SFD_NONBLOCK)};
  const SignalStack signal_stack_;
  const UniqueFd keyboard_;
  BorrowedTty tty_{keyboard_.get()};
  Output output_{};
  termpaint_terminal* terminal_ = nullptr;
  ScreenSize size_ = SizeOfTerminal();
  const bool has_colour_ = EnvironmentVariable("NO_COLOR").empty();
  std::vector<ScreenLine> shown_;
  // The terminal may show something other than what was last sent.
  bool is_spoilt_ = true;
  std::vector<KeyName> keys_;
};

}  // namespace

StatusOr<std::unique_ptr<Screen>> Screen::Open(UniqueFd keyboard) {
  auto screen = std::make_unique<PaintedScreen>(std::move(keyboard));
  RETURN_IF_ERROR(screen->Start());
  return screen;
}

}  // namespace jfrview
