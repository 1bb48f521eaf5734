// Commands, the engine, the recorder thread and the disk guard, with a stand-in for the JVM.
#include "agent/engine/engine.h"

#include <sys/stat.h>

#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include <absl/time/clock.h>
#include <catch_amalgamated.hpp>

#include "agent/attach/commands.h"
#include "agent/disk/disk_guard.h"
#include "test/unit/temporary_folder.h"

namespace jfrview {
namespace {

bool Eventually(absl::FunctionRef<bool()> is_met) {
  const absl::Duration deadline = Uptime() + absl::Minutes(1);
  while (!is_met() && Uptime() < deadline) absl::SleepFor(absl::Milliseconds(1));
  return is_met();
}

// While a test holds `lock`, each call into this JVM is stuck.
struct StandInJvm {
  Mutex lock;
  std::atomic<int> starts = 0;
  std::atomic<int> flushes = 0;
};

class StandInRecorder final : public Recorder {
 public:
  StandInRecorder(StandInJvm& jvm, DiskGuard& disk, const std::string& repository)
      : jvm_(jvm), disk_(disk), state_{.delay = Delay::kNone, .directories = {repository}} {}

  void StartRecording() override {
    disk_.Start();
    ++jvm_.starts;
  }
  void Refresh(std::optional<Preparation> preparation) override {
    const MutexLock lock(jvm_.lock);
    jvm_.flushes += preparation ? 1 : 0;
    state_.own_recording_runs = true;
  }
  void Maintain() override { disk_.Check(); }
  void RunTimers() override { state_.withheld.assign(++rounds_ % 2, "A timer has run."); }
  absl::Duration next_due() const override { return Uptime() + absl::Milliseconds(1); }
  const LiveState& state() const override { return state_; }

 private:
  StandInJvm& jvm_;
  DiskGuard& disk_;
  LiveState state_;
  size_t rounds_ = 0;
};

// As in the JVM, it is never destroyed.
struct StandInAgent {
  explicit StandInAgent(const std::string& repository) {
    std::filesystem::copy_file(SAMPLE_RECORDING, repository + "/chunk.jfr");
    recorder.Start(
        [](std::function<void()> body) { return StartThread("recorder", std::move(body)); },
        [this, repository]() -> StatusOr<std::unique_ptr<Recorder>> {
          return std::make_unique<StandInRecorder>(jvm, disk, repository);
        },
        true);
    REQUIRE(engine.Start().ok());
  }

  // Runs the work where the router would.
  std::string Reply(const AttachRequest& request) {
    const Work work = std::get<Work>(commands.Respond(request));
    const std::atomic<bool> abandoned = false;
    if (work.is_light) return work.run(abandoned);
    const auto reply = std::make_shared<std::promise<std::string>>();
    engine.worker().Post([&, reply] { reply->set_value(work.run(abandoned)); });
    return reply->get_future().get();
  }
  std::string Jcmd(const std::string& line) { return Reply({1, "jcmd", "", {line, "", ""}}); }

  const AgentOptions options;
  const Catalog catalog = Catalog::Builtin();
  StandInJvm jvm;
  Keeper keeper{options, "shop", "/nowhere", absl::ZeroDuration()};
  DiskGuard disk{keeper};
  RecorderThread recorder;
  Governor governor{0};
  ThreadSampler sampler{options, keeper, governor};
  Engine engine{options, catalog, recorder, sampler, "shop"};
  Commands commands{25, engine};
};

}  // namespace

TEST_CASE("views, status, the tool and a caller in the agent share one engine", "[threads]") {
  constexpr int kRounds = 15;
  const TemporaryFolder repository;
  static auto* agent = new StandInAgent(repository.path);
  std::atomic<int> right = 0;
  const auto repeat = [&](std::function<bool()> ask) {
    return std::jthread([&right, ask = std::move(ask)] {
      for (int i = 0; i < kRounds; ++i) right += ask() ? 1 : 0;
    });
  };
  const auto has = [](const std::string& reply, std::string_view part) {
    return reply.find(part) != std::string::npos;
  };
  const auto ask_for_values = [] {
    const auto rows = std::make_shared<std::promise<size_t>>();
    agent->engine.worker().Post([rows] {
      size_t count = 0;
      const auto take = [&](const Answer& answer, const Budget&) {
        count = std::get<Tables>(answer.content).sheets.front().table.shown;
        return OkStatus();
      };
      agent->engine.Ask({.view = "hot-methods"}, nullptr, take).IgnoreError();
      rows->set_value(count);
    });
    return rows->get_future().get() > 0;
  };
  {
    const std::jthread clients[] = {
        repeat([&] { return has(agent->Jcmd("JFR.view hot-methods"), "Timespan: "); }),
        repeat([&] { return has(agent->Jcmd("JFR.view types cache=clear"), "ExecutionSample"); }),
        repeat([&] { return has(agent->Jcmd("JFR.view status"), "Service: shop"); }), repeat([&] {
          return has(agent->Reply({1, "jfrview", "", {"refresh", "record", ""}}), repository.path);
        }),
        repeat(ask_for_values)};
  }
  CHECK(right == 5 * kRounds);
  CHECK(agent->jvm.starts >= 2);
  CHECK(agent->jvm.flushes >= kRounds);
  agent->recorder.Stop();
  agent->disk.Stop();
}

TEST_CASE("a JVM that is stuck holds up no request, and is asked again later", "[threads]") {
  const TemporaryFolder repository;
  static auto* agent = new StandInAgent(repository.path);
  REQUIRE(agent->recorder.Refresh(std::nullopt).own_recording_runs);
  {
    const MutexLock stuck(agent->jvm.lock);
    CHECK_THAT(agent->Jcmd("JFR.view hot-methods"),
               Catch::Matchers::ContainsSubstring(DescribeDelay(Delay::kNoAnswer)) &&
                   Catch::Matchers::ContainsSubstring("Samples"));
    CHECK(agent->engine.GetReport(Preparation()).sick);
    CHECK(agent->jvm.flushes == 0);
  }
  CHECK(Eventually([] { return agent->jvm.flushes >= 2; }));
  agent->recorder.Stop();
  agent->disk.Stop();
}

TEST_CASE("the disk guard follows the open chunk and tops up its reserve unasked", "[threads]") {
  const TemporaryFolder folder;
  const std::string repository = fmt::format("{}/2026_01_01_00_00_00_{}", folder.path, getpid());
  static const auto* options = new AgentOptions;
  static auto* keeper = new Keeper(*options, "shop", folder.path, absl::ZeroDuration());
  static auto* disk = new DiskGuard(*keeper);
  REQUIRE(keeper->MakeRepository(repository).value());
  // As the recorder thread does meanwhile.
  const std::jthread other([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      keeper->Update({true, false, {repository}});
      absl::SleepFor(absl::Milliseconds(1));
    }
  });
  for (const char* name : {"/2026_01_01_00_00_00.jfr", "/2026_01_01_00_01_00.jfr"}) {
    const std::string path = repository + name;
    const std::ofstream chunk(path);
    disk->Start();
    CHECK(Eventually([&] {
      struct stat info{};
      return stat(path.c_str(), &info) == 0 && info.st_blocks * 512 > 10 << 20 &&
             (info.st_mode & 077) == 0;
    }));
    CHECK(disk->Check().directory == repository);
  }
  disk->Stop();
}

TEST_CASE("a repository's path that somebody else has taken is not the agent's") {
  const TemporaryFolder folder;
  const AgentOptions options;
  Keeper keeper(options, "shop", folder.path, absl::ZeroDuration());
  std::filesystem::create_directory_symlink("/", folder.path + "/planted");
  CHECK_FALSE(keeper.MakeRepository(folder.path + "/planted").ok());
  CHECK_FALSE(keeper.has_repository());
  CHECK(keeper.MakeRepository(folder.path + "/free").value());
  CHECK(keeper.has_repository());
}

}  // namespace jfrview
