#include "store/store.h"

#include <fcntl.h>

#include <filesystem>
#include <fstream>

#include <absl/time/clock.h>
#include <catch_amalgamated.hpp>

#include "store/service_name.h"
#include "store/store_layout.h"
#include "test/unit/temporary_folder.h"

namespace jfrview {
namespace {

using Paths = std::vector<std::string>;

absl::Time Today() { return absl::FromUnixSeconds(1'800'000'000); }

DeadRecording Left(std::string name, int minutes_ago, absl::Duration length, Ending ending) {
  return {{"shop", 1, Today() - absl::Minutes(minutes_ago), length, ending}, std::move(name), 10};
}

Paths PathsOf(const std::vector<DeadRecording>& all) {
  Paths paths;
  paths.reserve(all.size());
  for (const DeadRecording& one : all) paths.push_back(one.path);
  return paths;
}

std::vector<ChunkLocation> SampleChunks() { return FindChunks(SAMPLE_RECORDING).value().chunks; }

}  // namespace

TEST_CASE("a crash outweighs short and healthy runs, and a loop keeps its first death") {
  const absl::Duration brief = absl::Seconds(2);
  std::vector<DeadRecording> all = {Left("last month", 50'000, absl::Hours(9), Ending::kFailed),
                                    Left("crash", 90, absl::Minutes(20), Ending::kFailed),
                                    Left("again", 80, absl::Minutes(5), Ending::kFailed),
                                    Left("loop 1", 70, brief, Ending::kFailed),
                                    Left("loop 2", 60, brief, Ending::kFailed),
                                    Left("deployed", 40, absl::Minutes(10), Ending::kTerminated),
                                    Left("healthy", 20, absl::Minutes(10), Ending::kWell),
                                    Left("bad start", 10, brief, Ending::kFailed),
                                    Left("helper", 1, brief, Ending::kWell)};
  CHECK(PathsOf(BeyondSize(all, 79, Today())) == Paths{"loop 1", "helper"});
  CHECK(PathsOf(BeyondCount(all, 7, Today())) == Paths{"loop 1"});
  CHECK(PathsOf(BeyondCount({all[1], all[8]}, 1, Today())).empty());
  CHECK(PathsOf(BeyondCount({all[6], all[8]}, 1, Today())) == Paths{"healthy"});
  CHECK(PathsOf(Expired(all, 0, Today())) == Paths{"last month"});
  CHECK(Expired(all, 1, Today()).empty());
  SortByWorth(all, Today());
  CHECK(PathsOf(all) == Paths{"crash", "again", "bad start", "deployed", "healthy", "last month",
                              "loop 2", "loop 1", "helper"});
}

TEST_CASE("the name of a service") {
  CHECK(InferServiceName("/opt/my apps/shop-api-1.4.2-SNAPSHOT.jar --port 1",
                         "/opt/my apps/shop-api-1.4.2-SNAPSHOT.jar", "") == "shop-api");
  CHECK(InferServiceName("auth-2fa_v3.jar", "auth-2fa_v3.jar", "") == "auth-2fa");
  CHECK(InferServiceName("shop-b72e10.jar", "shop-b72e10.jar", "") == "shop");
  CHECK(InferServiceName("com.shop.Main a.jar", "a.jar", "") == "com.shop.Main");
  CHECK(InferServiceName("shop/com.shop.Outer$Main", "", "") == "com.shop.Outer_Main");
  CHECK(InferServiceName("org.apache.catalina.startup.Bootstrap", "", "/srv/orders/") == "orders");
  CHECK(InferServiceName("jdk.compiler/com.sun.tools.javac.launcher.Main a/Tool.java", "", "") ==
        "Tool");
  CHECK(InferServiceName("", "", "") == "java");
  CHECK(InferServiceName("..", "", "..") == "java");
}

TEST_CASE("a store of format 1 is read") {
  const std::vector<DeadRecording> files = FindStoredFiles(STORED_FILES "/store-1");
  REQUIRE(files.size() == 2);
  CHECK(files.front().kind == DeadRecording::Kind::kCritical);
  const Run& run = files.back().run;
  CHECK(run.service == "shop");
  CHECK(run.pid == 4711);
  CHECK(run.end == absl::FromUnixMicros(1'798'538'400'000'123));
  CHECK(run.length == absl::Hours(1));
  CHECK(run.ending == Ending::kFailed);
  CHECK(FindChunks(File::Open(files.back().path).value(), "").ok());
}

TEST_CASE("the store takes the last five minutes, and a quarter of its budget at most") {
  const TemporaryFolder folder;
  std::vector<ChunkLocation> chunks(20, SampleChunks().front());
  const uint64_t size = chunks.front().header.size;
  for (size_t i = 0; i < chunks.size(); ++i)
    chunks[i].header.end = static_cast<int64_t>(i) * 70'000'000'000;
  const auto [budget, taken] = GENERATE(std::pair(100U, 5U), std::pair(8U, 2U), std::pair(1U, 1U));
  const ServiceStore store({.root = folder.path, .budget = budget * size});
  REQUIRE(store.Save({"shop", 1, absl::Now()}, chunks).ok());
  CHECK(FindStoredFiles(folder.path).at(0).size == taken * size);
}

TEST_CASE("the default store lets abandoned services expire, and shares one budget") {
  const TemporaryFolder folder;
  const ServiceStore store({.temporary = folder.path});
  for (const char* service : {"gone", "large", "shop"})
    REQUIRE(store.Save({service, 1, absl::Now()}, SampleChunks()).ok());
  const std::vector<DeadRecording> files = FindStoredFiles(folder.path);
  REQUIRE(files.size() == 3);
  const std::string notes = DirectoryOf(files[0].path) + "/notes.txt";
  std::ofstream(notes) << "mine";
  const timespec long_ago = absl::ToTimespec(absl::Now() - absl::Hours(8 * 24));
  for (const size_t old : {0, 2})
    utimensat(AT_FDCWD, DirectoryOf(files[old].path).c_str(), std::array{long_ago, long_ago}.data(),
              0);
  std::filesystem::resize_file(files[1].path, SharedBudgetOf(folder.path));
  store.Prune("shop");
  CHECK(PathsOf(FindStoredFiles(folder.path)) == Paths{files[2].path});
  CHECK(std::filesystem::exists(notes));
}

}  // namespace jfrview
