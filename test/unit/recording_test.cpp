// The whole route from a file to a table, on a sample recording and on damaged copies of it.
#include <dlfcn.h>
#include <unistd.h>

#include <random>

#include <catch_amalgamated.hpp>

#include "agent/jvm/import_slot.h"
#include "base/file.h"
#include "query/sql/sql_parser.h"
#include "test/fuzz/targets.h"
#include "tool/print/print_events.h"
#include "views/answer_question.h"
#include "views/catalog/builtin_files.h"

namespace jfrview {
namespace {

std::string Sample() { return ReadWholeFile(SAMPLE_RECORDING, UINT64_MAX).value(); }

StatusOr<std::string> Ask(const std::string& view, std::string_view bytes, int threads = 1) {
  Source source{.threads = threads};
  ASSIGN_OR_RETURN(source.recording, RecordingOf(bytes));
  Budget budget;
  return TextOfAnswer({.view = view, .cell_height = 3}, source, {budget});
}

}  // namespace

TEST_CASE("the answer does not depend on the number of threads", "[threads]") {
  for (const char* view : {"hot-methods", "contention-by-site", "types", "ExecutionSample"}) {
    const std::string alone = Ask(view, Sample()).value();
    CHECK(std::count(alone.begin(), alone.end(), '\n') >= 4);
    CHECK(Ask(view, Sample(), 3).value() == alone);
  }
}

TEST_CASE("a table source has its own columns, not those of its input") {
  const Source source{RecordingOf(Sample()).value()};
  Budget budget;
  const Request all{.query = "SELECT * FROM DEADLOCKS()", .format = Format::kCsv};
  CHECK(TextOfAnswer(all, source, {budget})
            .value()
            .starts_with("time,deadlocked,waiter,lock,holder,site"));
}

TEST_CASE("threads share a cache", "[threads]") {
  Source source{.threads = 3};
  source.recording = RecordingOf(Sample()).value();
  Budget budget;
  const auto ask = [&](ResultCache* cache) {
    return TextOfAnswer({.view = "all-views"}, source, {budget, cache}).value();
  };
  const std::string cold = ask(nullptr);
  ResultCache cache;
  cache.Expect(4 << 20);
  uint64_t read = 0;
  for (uint64_t round = 0; round < 2; ++round) {
    CHECK(ask(&cache) == cold);
    cache.Trim(-absl::InfiniteDuration());
    // The first round reads each chunk once for each pass, and the second reads none.
    if (round == 0) read = cache.counts().read;
    CHECK(cache.counts().read == read);
    CHECK(cache.counts().reused == read * round);
    CHECK(read >= 3);
  }
  CHECK(cache.MemoryUsed() > 0);
  cache.Trim(absl::InfiniteDuration());
  CHECK(cache.MemoryUsed() == 0);
}

TEST_CASE("printed events do not depend on the number of threads", "[threads]") {
  const Recording recording = RecordingOf(Sample()).value();
  const auto print = [&](int threads) {
    Budget budget;
    Scan scan(recording, ChooseWindow(recording.chunks, {}), budget, threads);
    REQUIRE(scan.Prepare().ok());
    std::string text;
    const auto append = [&](std::string_view piece) {
      text += piece;
      return OkStatus();
    };
    REQUIRE(PrintEvents(scan, {}, {PrintSyntax::kJsonLines}, append).ok());
    return text;
  };
  const std::string alone = print(1);
  CHECK(std::count(alone.begin(), alone.end(), '\n') > 1000);
  CHECK((print(2) == alone));
}

TEST_CASE("a file cut inside a chunk never looks complete") {
  const std::string whole = Sample();
  const Recording recording = RecordingOf(Sample()).value();
  REQUIRE(recording.chunks.size() == 3);
  const size_t second = recording.chunks[1].offset;
  const Catalog catalog = Catalog::Builtin();
  const Question types = Question::Resolve({.view = "types"}, catalog).value();
  for (size_t size = 0; size < recording.chunks[2].offset; size += size % second < 100 ? 1 : 97) {
    CAPTURE(size);
    StatusOr<Recording> cut = RecordingOf(whole.substr(0, size));
    REQUIRE(cut.ok() == (size >= second));
    if (!cut.ok()) continue;
    Budget budget;
    const Answer answer = AnswerQuestion(types, {*std::move(cut)}, {budget}).value();
    if (size > second) REQUIRE(answer.AllNotes().at(0).code == NoteCode::kDamaged);
  }
}

TEST_CASE("random damage gives an answer or an error, and only printable text") {
  const std::string whole = Sample().substr(RecordingOf(Sample()).value().chunks[1].offset);
  std::mt19937_64 random(3);
  int answers = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = whole;
    for (int i = 0; i <= round % 8; ++i)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    const char* view =
        std::array{"hot-methods", "JavaMonitorEnter", "allocation-by-class"}[round % 3];
    const StatusOr<std::string> answer = Ask(view, bytes);
    answers += static_cast<int>(answer.ok());
    const std::string text = answer.ok() ? *answer : PrintableMessage(answer.status());
    CAPTURE(round);
    REQUIRE_FALSE(text.empty());
    REQUIRE(std::none_of(text.begin(), text.end(), [](uint8_t c) { return c < ' ' && c != '\n'; }));
  }
  CHECK(answers > 1000);
}

TEST_CASE("a header that is being rewritten is read again", "[own-pread]") {
  // What successive reads see. Size and metadata offset are equal in a sound header.
  struct Sight {
    uint8_t size;
    uint8_t metadata_offset;
    uint8_t state;
  };
  static constexpr Sight kSights[] = {{2, 1, 255}, {2, 1, 255}, {2, 1, 3}, {2, 2, 3}, {4, 4, 4}};
  static size_t reads = 0;
  static const auto real_pread = reinterpret_cast<decltype(&pread)>(dlsym(RTLD_DEFAULT, "pread"));
  const auto changing_pread = [](int fd, void* into, size_t size, off_t offset) {
    const ssize_t length = real_pread(fd, into, size, offset);
    const Sight& sight = kSights[std::min(reads++, std::size(kSights) - 1)];
    auto* bytes = static_cast<uint8_t*>(into);
    std::fill(bytes + 8, bytes + 32, 0);
    bytes[15] = sight.size;
    bytes[31] = sight.metadata_offset;
    bytes[64] = sight.state;
    return length;
  };
  const File file = File::Open(SAMPLE_RECORDING).value();
  REQUIRE(RedirectImport(&reads, "pread", reinterpret_cast<void*>(+changing_pread)).ok());
  const StatusOr<ChunkHeader> snapshot = ChunkHeader::Snapshot(file, 0);
  REQUIRE(RedirectImport(&reads, "pread", reinterpret_cast<void*>(real_pread)).ok());
  CHECK(snapshot.value().size == 4);
  CHECK(snapshot.value().metadata_offset == 4);
  CHECK_FALSE(snapshot.value().finished);
}

TEST_CASE("every built-in view is found by its name, and described") {
  const Catalog catalog = Catalog::Builtin();
  size_t count = 0;
  const EmbeddedFile& shared =
      *std::ranges::find(BuiltinFiles(), "triage.sql", &EmbeddedFile::name);
  for (const EmbeddedFile& file : BuiltinFiles()) {
    NamedQueries named;
    REQUIRE(ParseViewFile("shared", std::string(shared.text), named).status() == OkStatus());
    const StatusOr<std::vector<View>> views =
        ParseViewFile(std::string(file.name), std::string(file.text), named);
    REQUIRE(views.status() == OkStatus());
    for (const View& view : *views) {
      CAPTURE(view.name);
      if (!view.rule) {
        REQUIRE(catalog.Find(view.name) != nullptr);
        CHECK(catalog.Find(view.name)->title == view.title);
      }
      CHECK(view.title != view.name);
      CHECK_FALSE(view.description.empty());
      ++count;
    }
  }
  CHECK(catalog.Views().size() + catalog.Rules().size() == count);
}

TEST_CASE("a query that is nested too deep is refused") {
  for (const char* opening : {"(", "NOT ", "MAX("}) {
    std::string text = "SELECT ";
    for (int i = 0; i < 10'000; ++i) text += opening;
    CHECK_THAT(std::string(ParseStatement(text).status().message()),
               Catch::Matchers::ContainsSubstring("nested more than 64 deep"));
  }
}

}  // namespace jfrview
