// follow: events as a JVM writes them.
#include <poll.h>

#include <climits>

#include <absl/time/clock.h>

#include "base/clock_time.h"
#include "base/units.h"
#include "parser/recording/repository_search.h"
#include "protocol/agent_options.h"
#include "tool/commands/commands.h"
#include "tool/commands/follower.h"
#include "tool/console/console.h"
#include "tool/sources/jvm_choice.h"
#include "tool/sources/jvm_list.h"
#include "tool/sources/open_source.h"
#include "tool/sources/repository_watcher.h"
#include "views/request/request_window.h"

namespace jfrview {
namespace {

constexpr absl::Duration kFollowPause = absl::Milliseconds(100);
// Going through a JVM's descriptors costs more than listing its repository.
constexpr absl::Duration kLookPeriod = absl::Seconds(1);
// In nanoseconds. A chunk's clock is a little off the wall clock, and no new event must seem old.
constexpr int64_t kHeadStart = 250'000'000;
constexpr absl::Duration kSilenceOfTrouble = absl::Seconds(5);
// For a repository whose JVM cannot be seen, as from another container.
constexpr absl::Duration kSilenceOfDeath = absl::Seconds(10);

// A repository that is being written, and its JVM if that can be seen.
class LiveFeed {
 public:
  LiveFeed(std::optional<LiveJvm> jvm, const std::string& directory) : jvm_(std::move(jvm)) {
    if (jvm_) {
      WatchJvm();
    } else {
      watcher_.AddDirectory(directory);
    }
  }

  Status Follow(const Arguments& arguments, Budget& budget) {
    const Request& request = arguments.request;
    const int64_t now = absl::ToUnixNanos(absl::Now());
    Recording grown = watcher_.Poll();
    ASSIGN_OR_RETURN(const WindowLimits limits,
                     GivenLimits(request, grown, {absl::FromUnixNanos(now)}));
    Window window = request.has_window() ? ChooseWindow(grown.chunks, limits)
                                         : Window{.events = {now - kHeadStart}};
    PrintNotes({{NoteCode::kFollowing, StartMessage(request, window.events.earliest)}});
    if (jvm_ && !grown.chunks.empty()) PrintNotes({jvm_->FreshnessOf(grown, absl::Now()).note});
    const auto write = [this](std::string_view text) { return Write(text); };
    Follower follower(arguments, budget, write);
    for (bool alive = true;; grown = watcher_.Poll()) {
      NoticeGrowth(!grown.chunks.empty());
      const bool is_past_start = !grown.chunks.empty() && EndOfData(grown.chunks) > now;
      RETURN_IF_ERROR(follower.Print(std::move(grown), window));
      if (!alive) break;
      // Only a chunk that could not be read so far still has older events to give.
      window = NeedsRotation() && !is_past_start ? Window{.events = window.events} : Window();
      RETURN_IF_ERROR(Wait());
      // Asked before the last look, so that nothing is written after it.
      alive = jvm_ ? CheckJvm() : Uptime() - last_growth_ < kSilenceOfDeath;
    }
    std::string message =
        jvm_ ? "The JVM has ended."
             : fmt::format("Nothing was written for {}, and the JVM cannot be seen from here.",
                           absl::FormatDuration(kSilenceOfDeath));
    if (watcher_.has_open_chunk())
      message += " It did not close its last chunk, so its last events are lost.";
    if (watcher_.may_have_missed())
      message +=
          " The output was read so slowly that the JVM may have deleted chunks before they were "
          "printed.";
    PrintNotes({{NoteCode::kEnded, message}});
    return OkStatus();
  }

 private:
  bool NeedsRotation() const { return jvm_ && jvm_->shows_only_closed_chunks; }

  std::string StartMessage(const Request& request, int64_t start) const {
    std::string message = request.has_window()
                              ? "Following."
                              : fmt::format("Following from {}. Use --maxage to start earlier.",
                                            FormatClockTime(start, absl::LocalTimeZone()));
    if (!NeedsRotation()) return message;
    const std::string delay =
        jvm_->has_agent
            ? DescribeDelay(Delay::kRotatedRecently, absl::FormatDuration(kShortestRotationPeriod))
            : DescribeDelay(Delay::kNoAgent, std::to_string(jvm_->process.pid));
    return fmt::format("{} Events will come late: {}", message, delay);
  }

  void WatchJvm() {
    for (const std::string& directory : jvm_->directories) watcher_.AddDirectory(directory);
    for (const OpenChunk& chunk : jvm_->open_chunks) {
      if (chunk.deleted) watcher_.AddDeletedFile(chunk.descriptor, chunk.path);
    }
  }

  // Silence must not pass for a JVM in which nothing happens.
  void NoticeGrowth(bool has_grown) {
    if (has_grown) last_growth_ = Uptime();
    const bool is_silent = jvm_ && !NeedsRotation() && Uptime() - last_growth_ > kSilenceOfTrouble;
    if (!std::exchange(is_silent_, is_silent) && is_silent) {
      PrintNotes(
          {{NoteCode::kStale,
            fmt::format(
                "The JVM has written nothing for {}. It is stopped or stuck, or no longer records.",
                absl::FormatDuration(kSilenceOfTrouble))}});
    }
  }

  // While the reader is slow, the JVM goes on making and deleting chunks.
  Status Write(std::string_view text) {
    while (!text.empty()) {
      pollfd states[] = {{STDOUT_FILENO, POLLOUT, 0}, {watcher_.fd(), POLLIN, 0}};
      poll(states, 2, -1);
      if (states[1].revents != 0) watcher_.HoldSomeNewFiles();
      if (states[0].revents == 0) continue;
      // A pipe that is ready takes this much without waiting.
      const std::string_view piece = text.substr(0, PIPE_BUF);
      RETURN_IF_ERROR(PrintOut(piece));
      text.remove_prefix(piece.size());
    }
    return OkStatus();
  }

  Status Wait() const {
    pollfd states[] = {{STDOUT_FILENO, 0, 0}, {watcher_.fd(), POLLIN, 0}};
    poll(states, 2, static_cast<int>(absl::ToInt64Milliseconds(kFollowPause)));
    return states[0].revents == 0 ? OkStatus() : absl::CancelledError("the pipe is closed");
  }

  // The repository can move, and the agent can come later.
  bool CheckJvm() {
    if (!jvm_->process.IsAlive()) return false;
    if (Uptime() - last_look_ < kLookPeriod && watcher_.has_open_chunk()) return true;
    last_look_ = Uptime();
    StatusOr<LiveJvm> now = LiveJvm::Inspect(
        jvm_->process, NeedsRotation() ? std::optional(Preparation()) : std::nullopt);
    if (now.ok()) jvm_ = *std::move(now);
    WatchJvm();
    return true;
  }

  std::optional<LiveJvm> jvm_;
  RepositoryWatcher watcher_;
  bool is_silent_ = false;
  absl::Duration last_look_ = Uptime();
  absl::Duration last_growth_ = Uptime();
};

// Empty if the source is at rest.
StatusOr<std::optional<LiveFeed>> FeedOf(std::string word) {
  if (const std::optional<pid_t> pid = PidIn(word)) {
    ASSIGN_OR_RETURN(const Process process, FindJvmProcess(*pid));
    ASSIGN_OR_RETURN(LiveJvm jvm, LiveJvm::Inspect(process, std::nullopt));
    // The agent knows of a recording that is still starting, and of earlier repositories.
    if (jvm.has_agent && !jvm.shows_only_closed_chunks) {
      ASSIGN_OR_RETURN(jvm, LiveJvm::Inspect(process, Preparation()));
    }
    if (jvm.open_chunks.empty() && !(jvm.report.ok() && jvm.report->starting))
      return jvm.NoData({});
    return LiveFeed(std::move(jvm), "");
  }
  word.resize(WithoutTrailingSlashes(word).size());
  std::vector<std::string> directories = RepositoriesIn(word);
  if (directories.empty() && !ListDirectory(word).ok()) return std::nullopt;
  if (directories.empty()) directories = {word};
  std::vector<LiveJvm> writers;
  for (const RunningJvm& jvm : FindRunningJvms()) {
    if (jvm.live &&
        std::find_first_of(directories.begin(), directories.end(), jvm.live->directories.begin(),
                           jvm.live->directories.end(), IsSameFile) != directories.end()) {
      writers.push_back(*jvm.live);
    }
  }
  if (writers.size() > 1)
    return UsageError("JVMs {} and {} both write to {}. Name one of them by its pid",
                      writers[0].process.pid, writers[1].process.pid, word);
  if (!writers.empty()) return LiveFeed(writers.front(), "");
  const std::string& directory = directories.back();
  Repository before;
  RETURN_IF_ERROR(before.AddDirectory(directory, false));
  if (!before.WasJustWritten()) return std::nullopt;
  absl::SleepFor(Repository::kLongestSilence);
  Repository after;
  after.AddDirectory(directory, false).IgnoreError();
  return after.modified > before.modified ? std::optional(LiveFeed(std::nullopt, directory))
                                          : std::nullopt;
}

}  // namespace

Status RunFollow(Arguments& arguments, Budget& budget) {
  PrintSyntax& syntax = arguments.style.syntax;
  if (syntax == PrintSyntax::kJson) syntax = PrintSyntax::kJsonLines;
  for (std::string& word : arguments.positional) {
    ASSIGN_OR_RETURN(word, ExpandToOne(word));
    ASSIGN_OR_RETURN(std::optional<LiveFeed> feed, FeedOf(word));
    if (feed && arguments.positional.size() > 1)
      return UsageError("follow takes one running JVM at a time");
    if (feed) return feed->Follow(arguments, budget);
  }
  return RunPrint(arguments, budget);
}

}  // namespace jfrview
