#include <sys/wait.h>

#include <csignal>
#include <random>

#include <absl/time/clock.h>
#include <catch_amalgamated.hpp>

#include "agent/sampler/wait_shifts.h"
#include "agent/watchers/capture.h"
#include "agent/watchers/history_writer.h"
#include "agent/watchers/incident_tracker.h"
#include "agent/watchers/signs.h"
#include "store/open_history.h"
#include "store/store_layout.h"
#include "test/unit/temporary_folder.h"

namespace jfrview {
namespace {

int64_t AtSecond(int64_t second) { return (1'800'000'000 + second) * 1'000'000'000; }

Finding Draft(std::string rule, std::string site, int64_t since, std::optional<int64_t> until = {},
              Severity severity = Severity::kWarning) {
  return {.severity = severity,
          .rule = std::move(rule),
          .since = AtSecond(since),
          .until = until ? std::optional(AtSecond(*until)) : std::nullopt,
          .site = std::move(site)};
}

// As the writer uses it, with a triage that agrees with each screening.
struct TrackedJvm {
  void Screen(const std::vector<Finding>& drafts, int64_t second) {
    const int64_t now = AtSecond(second);
    const std::vector<Finding> fresh = tracker.Follow(drafts, now);
    const Finding* cause = FindCause(drafts, fresh);
    if (cause == nullptr) return;
    Incident* incident = tracker.FindSame(*cause);
    if (incident == nullptr) {
      incident = &tracker.Open(absl::FromUnixNanos(now));
      SetFindings(*incident, *cause, drafts, now);
      ++opened;
    }
    IncidentTracker::Attach(*incident, fresh, now);
  }
  const IncidentSummary& last() { return tracker.incidents().back().summary; }

  IncidentTracker tracker;
  int opened = 0;
};

IncidentSummary SummaryAt(absl::Time time, const char* severity) {
  const int64_t nanos = absl::ToUnixNanos(time);
  return {nanos, nanos, true, nanos, {{severity, "deadlock"}}};
}

Status SaveIncident(const ServiceStore& store, absl::Time time, const char* severity) {
  ASSIGN_OR_RETURN(const std::string summary, EncodeIncident({"shop"}, SummaryAt(time, severity)));
  const auto kind = std::string_view(severity) == "critical" ? DeadRecording::Kind::kCritical
                                                             : DeadRecording::Kind::kWarning;
  return store.SaveDated({{"shop", 1, time}, "", 0, kind}, FindChunks(SAMPLE_RECORDING)->chunks,
                         summary);
}

Minute MinuteAt(absl::Time time) {
  constexpr int64_t kLength = 60'000'000'000;
  return {absl::ToUnixNanos(time) / kLength * kLength, kLength, 0.5};
}

}  // namespace

TEST_CASE("a fault that lasts or flaps is one incident") {
  const int period = GENERATE(30, 200, 3600);
  TrackedJvm jvm;
  for (int second = 10; second < 86'400; second += 30) {
    const int since = period == 30 ? std::max(0, second - 90) : second / period * period;
    const bool is_over = period != 30 && second > since + 20;
    std::vector<Finding> drafts;
    if (second <= since + 110)
      drafts = {
          Draft("slow-sockets", "a", since, is_over ? std::optional(since + 20) : std::nullopt)};
    jvm.Screen(drafts, second);
  }
  CHECK(jvm.opened == 1);
  CHECK(jvm.last().start == AtSecond(0));
  CHECK(jvm.last().last_seen == AtSecond(period == 30 ? 86'380 : 86'400 - period + 20));
  CHECK(jvm.last().is_ongoing == (period == 30));
}

TEST_CASE("another cause, a worse one, or the same after a long quiet is another incident") {
  TrackedJvm jvm;
  const Finding lasting = Draft("slow-sockets", "a", 0);
  jvm.Screen({lasting}, 10);
  jvm.Screen({lasting, Draft("slow-sockets", "b", 50)}, 60);
  jvm.Screen({lasting, Draft("hot-method", "a", 90)}, 100);
  CHECK(jvm.opened == 3);
  jvm.Screen({Draft("hot-method", "a", 90, {}, Severity::kCritical)}, 130);
  jvm.Screen({Draft("hot-method", "a", 90)}, 160);
  CHECK(jvm.opened == 4);
  jvm.Screen({Draft("slow-sockets", "a", 6000)}, 6010);
  CHECK(jvm.opened == 5);
  for (int i = 0; i < 100; ++i)
    jvm.Screen({Draft("slow-sockets", std::to_string(i), 6020 + i)}, 6030 + i);
  CHECK(jvm.opened == 7);
}

TEST_CASE("a capture keeps the onset before the aftermath and the lead-up") {
  std::vector<ChunkLocation> chunks(20);
  for (int i = 0; i < 20; ++i) {
    chunks[i].header = {
        .size = 10, .start = AtSecond(int64_t{60} * i), .end = AtSecond(60 * i + 60)};
  }
  const auto minutes = [&](uint64_t size, uint64_t most = 10) {
    const auto taken = ChunksAround(chunks, AtSecond(990), AtSecond(1090), size, most);
    return taken.empty() ? std::pair<ptrdiff_t, size_t>()
                         : std::pair(taken.data() - chunks.data(), taken.size());
  };
  CHECK(minutes(1000) == std::pair<ptrdiff_t, size_t>(13, 7));
  CHECK(minutes(40) == std::pair<ptrdiff_t, size_t>(16, 4));
  CHECK(minutes(30) == std::pair<ptrdiff_t, size_t>(16, 3));
  CHECK(minutes(1) == std::pair<ptrdiff_t, size_t>(18, 1));
  CHECK(minutes(1, 9).second == 0);
}

TEST_CASE("a rise is a sign, and a steady level is none") {
  Signs signs;
  SignReading reading;
  const auto after = [&](int seconds, double cores) {
    Sign worst = Sign::kNone;
    for (int i = 0; i < seconds; i += 2) {
      reading.time += absl::Seconds(2);
      reading.cpu += absl::Seconds(2 * cores);
      worst = std::max(worst, signs.Observe(reading));
    }
    return worst;
  };
  CHECK(after(6, 2) == Sign::kNone);
  CHECK(after(14, 0.1) == Sign::kNone);
  CHECK(after(4, 0.6) == Sign::kInEvents);
  after(120, 0.6);
  CHECK(after(600, 0.6) == Sign::kNone);
  reading.descriptors = 100;
  CHECK(after(2, 0.6) == Sign::kInSamples);
}

TEST_CASE("one thread that stays at a new place is a shift") {
  const auto place = [](uint64_t hash) {
    return SampledThread{.stack = std::make_shared<JavaStack>(JavaStack{.hash = hash}),
                         .state = JvmState::kParked};
  };
  const SampledThread idle = place(1);
  const SampledThread stuck = place(2);
  std::vector<const SampledThread*> threads(50, &idle);
  WaitShifts shifts;
  absl::Duration now;
  const auto within = [&](int seconds) {
    bool has_shifted = false;
    for (int i = 0; i < seconds; ++i)
      has_shifted |= shifts.HasShifted(threads, now += absl::Seconds(1));
    return has_shifted;
  };
  CHECK(!within(60));
  threads[0] = &stuck;
  CHECK(!within(1));
  CHECK(within(10));
  within(60);
  CHECK(!within(600));
}

TEST_CASE("the oldest and mildest incidents go first, and the newest always has a place") {
  const TemporaryFolder folder;
  const absl::Time now = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::Now()));
  REQUIRE(
      SaveIncident(ServiceStore({.root = folder.path}), now - absl::Hours(50), "critical").ok());
  const uint64_t size = FindStoredFiles(folder.path).at(0).size;
  const ServiceStore store({.root = folder.path, .budget = 3 * size + size / 2});
  const auto ages_after = [&](int hours, const char* severity) {
    REQUIRE(SaveIncident(store, now - absl::Hours(hours), severity).ok());
    std::vector<int64_t> ages;
    for (const DeadRecording& file : FindStoredFiles(folder.path))
      ages.push_back(absl::ToInt64Hours(now - file.run.end));
    return ages;
  };
  ages_after(40, "warning");
  ages_after(30, "warning");
  CHECK(ages_after(20, "warning") == std::vector<int64_t>{50, 30, 20});
  CHECK(ages_after(19, "warning") == std::vector<int64_t>{50, 20, 19});
  CHECK(ages_after(10, "critical") == std::vector<int64_t>{50, 20, 10});
  CHECK(ages_after(5, "critical") == std::vector<int64_t>{50, 10, 5});
  CHECK(ages_after(1, "warning") == std::vector<int64_t>{10, 5, 1});
}

TEST_CASE("the history keeps to its age, and to a fifth of the budget") {
  const TemporaryFolder folder;
  const auto [budget, days] =
      GENERATE(std::pair(uint64_t{1} << 30, 2), std::pair(uint64_t{200'000}, 7));
  const ServiceStore store(
      {.root = folder.path, .budget = budget, .history = absl::Hours(24 * days)});
  HistoryFile file(store);
  for (int hours = 70; hours > 0; --hours)
    REQUIRE(
        file.Add({"shop"}, MinuteAt(absl::Now() - absl::Hours(hours) + absl::Minutes(30))).ok());
  const std::vector<DeadRecording> files = HistoryFiles(folder.path + "/shop");
  REQUIRE(!files.empty());
  CHECK(files.size() == std::min<uint64_t>(49, budget / 5 / files.front().size));
  CHECK(absl::Now() - files.back().run.end < absl::Hours(1));
}

TEST_CASE("a writer that is killed at any moment leaves a store that opens") {
  const TemporaryFolder folder;
  const ServiceStore store({.root = folder.path, .budget = 2 << 20});
  const std::string service = folder.path + "/shop";
  REQUIRE(SaveIncident(store, absl::Now(), "warning").ok());
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): each run is to be alike.
  for (int kills = 0; kills < 50; ++kills) {
    const pid_t writer = fork();
    REQUIRE(writer >= 0);
    if (writer == 0) {
      alarm(10);
      HistoryFile file(store);
      for (absl::Time time = absl::Now();; time += absl::Minutes(1)) {
        SaveIncident(store, time, "warning").IgnoreError();
        IncidentSummary later = SummaryAt(time, "warning");
        later.last_seen += 1'000'000'000;
        store.UpdateIncident({"shop", 1, time}, *EncodeIncident({"shop"}, later)).IgnoreError();
        file.Add({"shop", getpid(), absl::ToUnixNanos(time)}, MinuteAt(time)).IgnoreError();
      }
    }
    absl::SleepFor(absl::Microseconds(random() % 30'000));
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    const History history = OpenHistory({.services = {service}}).value();
    REQUIRE((history.minutes.notes.empty() && history.incidents.notes.empty()));
    REQUIRE(history.incidents.chunks.size() == IncidentFiles(service, "").size());
  }
  store.Prune("shop");
  for (const std::string& name : NamesIn(service + "/incidents")) CHECK(!name.ends_with(".tmp"));
}

}  // namespace jfrview
