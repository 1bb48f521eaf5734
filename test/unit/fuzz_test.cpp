// What the fuzzers have found, and quick seeded runs of their targets.
#include <map>
#include <random>

#include <catch_amalgamated.hpp>

#include "base/file.h"
#include "protocol/attach_protocol.h"
#include "test/fuzz/targets.h"
#include "views/catalog/catalog.h"

namespace jfrview {
namespace {

// Splices, cuts, and changes bytes.
std::string Mutated(const std::vector<std::string>& seeds, std::mt19937_64& random) {
  std::string text = seeds[random() % seeds.size()];
  for (uint64_t left = random() % 4; left > 0 && !text.empty(); --left) {
    const size_t at = random() % text.size();
    const std::string& other = seeds[random() % seeds.size()];
    switch (random() % 3) {
      case 0:
        text.erase(at, random() % 12);
        break;
      case 1:
        text.insert(at, other.substr(random() % other.size(), random() % 30));
        break;
      default:
        text[at] = static_cast<char>(random());
    }
  }
  return text;
}

int CountAnswers(bool (*target)(std::string_view), const std::vector<std::string>& seeds,
                 int rounds) {
  std::mt19937_64 random(5);
  int answers = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string input = Mutated(seeds, random);
    CAPTURE(round);
    REQUIRE_NOTHROW(answers += static_cast<int>(target(input)));
  }
  return answers;
}

}  // namespace

TEST_CASE("what the fuzzers have found stays mended") {
  const std::vector<std::string> names = ListDirectory(FUZZ_FINDS).value();
  REQUIRE_FALSE(names.empty());
  for (const std::string& name : names) {
    CAPTURE(name);
    const std::map<std::string, bool (*)(std::string_view)> targets = {
        {"chunk", FuzzChunk}, {"dump", FuzzDump}, {"sql", FuzzSql}, {"attach", FuzzAttach}};
    const auto target = targets.at(name.substr(0, name.find('-')));
    CHECK_NOTHROW(target(ReadWholeFile(FUZZ_FINDS "/" + name, UINT64_MAX).value()));
  }
}

TEST_CASE("changed recordings keep the promises") {
  const std::string sample = ReadWholeFile(SAMPLE_RECORDING, UINT64_MAX).value();
  CHECK(CountAnswers(FuzzChunk, {sample.substr(RecordingOf(sample).value().chunks[1].offset)},
                     300) > 100);
}

TEST_CASE("changed thread samples and dumps keep the promises") {
  CHECK(CountAnswers(FuzzChunk, {ReadWholeFile(STORED_FILES "/samples-1.jfr", UINT64_MAX).value()},
                     600) > 50);
  const std::vector<std::string> dumps = {
      "7:\n2026-03-01 12:00:00\nFull thread dump VM:\n\n\"a\" #21 cpu=3ms tid=0x1 nid=0x2\n"
      " java.lang.Thread.State: BLOCKED\n at a.B.c(B.java:1)\n - waiting to lock <0x1> (a a.B)\n\n"
      "\"b\" #22 tid=0x3 nid=4\n java.lang.Thread.State: WAITING (parking)\n at a.B.d(B.java:2)\n"
      " - parking to wait for <0x2> (a a.C)\n - locked <0x1> (a a.B)\n\nJNI global refs: 6\n",
      R"({"threadDump": {"processId": "7", "time": "2026-03-01T12:00:00Z", "threadContainers": [)"
      R"x({"threads": [{"tid": "3", "name": "a", "state": "WAITING", "stack": ["a.B.c(B.java:1)"]}]}]}})x"};
  CHECK(CountAnswers(FuzzDump, dumps, 2000) > 200);
}

TEST_CASE("changed queries keep the promises") {
  std::vector<std::string> seeds = {
      "SELECT eventThread, P99(duration) / 2, MAX(stackTrace) || 'x' FROM JavaMonitorEnter WHERE "
      "duration > 1ms GROUP BY 1",
      "SELECT * FROM (SELECT weight * 3 AS w FROM ObjectAllocationSample) AS a LEFT JOIN "
      "JavaMonitorEnter AS b ON a.w = b.jvm"};
  const Catalog catalog = Catalog::Builtin();
  for (const char* name : {"hot-methods", "allocation-by-site", "latencies-by-type"})
    seeds.push_back(catalog.Find(name)->recipes.front().text);
  CHECK(CountAnswers(FuzzSql, seeds, 1500) > 100);
}

TEST_CASE("changed attach requests keep the promises") {
  const std::vector<std::string> seeds = {
      AttachRequest{1, "jcmd", "", {"JFR.view gc maxage=1h 'width=80'", "", ""}}.Encode(),
      AttachRequest{2, "jcmd", "streaming=1", {"JFR.query format=json \"SELECT 1\""}}.Encode()};
  CHECK(CountAnswers(FuzzAttach, seeds, 5000) > 1000);
}

}  // namespace jfrview
