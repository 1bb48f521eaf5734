#include "tool/watch/jvm_picker.h"

#include <sys/eventfd.h>

#include <absl/cleanup/cleanup.h>

#include "base/condition.h"
#include "base/thread.h"
#include "tool/host/running_jvms.h"
#include "tool/watch/watch_controls.h"

namespace jfrview {
namespace {

constexpr absl::Duration kListPeriod = absl::Seconds(3);

// Keys must not wait for the list.
struct ListRefresher {
  void Run(const Checker& checker) {
    for (bool ends = false; !ends;) {
      const absl::Duration started = Uptime();
      auto found = std::make_shared<const RunningJvms>(RunningJvms::Find(checker));
      const MutexLock lock(mutex);
      latest = std::move(found);
      eventfd_write(news.get(), 1);
      // A long list gets a quarter of the time.
      ends = changed.Await(
          mutex, [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return is_stopping; },
          std::max(kListPeriod, 3 * (Uptime() - started)));
    }
  }

  void Stop() {
    const MutexLock lock(mutex);
    is_stopping = true;
    changed.NotifyAll();
  }

  std::shared_ptr<const RunningJvms> Latest() {
    eventfd_t count = 0;
    eventfd_read(news.get(), &count);
    const MutexLock lock(mutex);
    return latest;
  }

  const UniqueFd news{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  Mutex mutex;
  Condition changed;
  bool is_stopping ABSL_GUARDED_BY(mutex) = false;
  std::shared_ptr<const RunningJvms> latest ABSL_GUARDED_BY(mutex);
};

ScreenLine::Style StyleOfJvm(const Checkup& checkup) {
  const Finding* worst = checkup.worst();
  if (worst == nullptr || worst->severity == Severity::kInfo) return ScreenLine::Style::kPlain;
  return worst->severity == Severity::kCritical ? ScreenLine::Style::kAlarm
                                                : ScreenLine::Style::kNote;
}

StatusOr<std::vector<ScreenLine>> LayOutJvms(const RunningJvms* running, int marked,
                                             const std::string& complaint, ScreenSize size) {
  using enum ScreenLine::Style;
  std::vector<ScreenLine> lines = {{"Running JVMs", kBar}, {complaint, kAlarm}};
  if (running == nullptr || running->jvms.empty()) {
    lines.push_back({running == nullptr ? "Looking for JVMs ..." : "No JVM is running."});
  } else {
    ASSIGN_OR_RETURN(const std::vector<std::string> table, running->Lines(size.columns - 2));
    lines.push_back({"  " + table[0], kBold});
    const int count = static_cast<int>(running->jvms.size());
    const int room = std::max(size.rows - 4, 1);
    const int first = std::clamp(marked - room / 2, 0, std::max(count - room, 0));
    for (int i = first; i < std::min(first + room, count); ++i)
      lines.push_back(
          {(i == marked ? "> " : "  ") + table[i + 2], StyleOfJvm(running->checkups[i])});
  }
  lines.resize(size.rows - 1);
  lines.push_back({"q quit  Up/Down move  Enter watch (l comes back)", kBar});
  return lines;
}

}  // namespace

StatusOr<std::optional<std::string>> PickJvm(Screen& screen, const Request& options,
                                             std::string marked, const std::string& complaint) {
  ASSIGN_OR_RETURN(const Checker checker,
                   Checker::Make({.request = {.app = options.app, .view_file = options.view_file},
                                  .contact = Preparation::Contact::kNone,
                                  .repeats = true}));
  ListRefresher refresher;
  ASSIGN_OR_RETURN(const Thread thread,
                   Thread::Start("jfrview-list", [&] { refresher.Run(checker); }));
  const absl::Cleanup stop = [&] {
    checker.Cancel();
    refresher.Stop();
  };
  while (true) {
    const std::shared_ptr<const RunningJvms> running = refresher.Latest();
    std::vector<std::string> pids;
    if (running != nullptr) {
      for (const Checkup& one : running->checkups) pids.push_back(one.source.word);
    }
    // The mark stays on its JVM when others come and go.
    const auto last = static_cast<int>(pids.size()) - 1;
    auto place = static_cast<int>(std::ranges::find(pids, marked) - pids.begin());
    if (place > last) place = 0;
    ASSIGN_OR_RETURN(std::vector<ScreenLine> lines,
                     LayOutJvms(running.get(), place, complaint, screen.size()));
    RETURN_IF_ERROR(screen.Show(std::move(lines)));
    ASSIGN_OR_RETURN(const std::vector<KeyName> keys,
                     screen.Wait(refresher.news.get(), kListPeriod));
    for (const KeyName& key : keys) {
      if (key == "q" || key == "Q") return std::nullopt;
      if (pids.empty()) continue;
      if (key.ends_with("Enter")) return pids[place];
      place = std::clamp(place + LinesMovedBy(key, screen.size().rows), 0, last);
    }
    if (!pids.empty()) marked = pids[place];
  }
}

}  // namespace jfrview
