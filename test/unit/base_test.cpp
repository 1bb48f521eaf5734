#include <stdexcept>
#include <vector>

#include <catch_amalgamated.hpp>

#include "base/budget.h"
#include "base/page_buffer.h"
#include "base/parallel.h"
#include "base/quantity.h"
#include "base/suggest.h"
#include "base/text.h"

namespace jfrview {

TEST_CASE("timespans") {
  CHECK(ParseTimespan("20m").value() == absl::Minutes(20));
  CHECK(ParseTimespan("20ms").value() == absl::Milliseconds(20));
  CHECK(ParseTimespan("1h30m").value() == absl::Minutes(90));
  CHECK(ParseTimespan("1.5d").value() == absl::Hours(36));
  CHECK(ParseTimespan("0").value() == absl::ZeroDuration());
  for (const char* bad : {"", "20", "-5s", "m", "5 s", "5x", "1.2.3s", "1m5", "99999999d"}) {
    CAPTURE(bad);
    CHECK(IsUsageError(ParseTimespan(bad).status()));
  }
}

TEST_CASE("sizes") {
  CHECK(ParseByteSize("4096").value() == 4096);
  CHECK(ParseByteSize("32MB").value() == 32 << 20);
  CHECK(ParseByteSize("1.5k").value() == 1536);
  for (const char* bad : {"", "-1", "m", "1m1", "1t", "99999999999999g"}) {
    CAPTURE(bad);
    CHECK(IsUsageError(ParseByteSize(bad).status()));
  }
}

TEST_CASE("text is measured in UTF-16 units and cut between characters") {
  CHECK(TextWidth("aé世😀") == 5);
  CHECK(Head("aé😀b", 3) == "aé");
  CHECK(Head("aé😀b", 4) == "aé😀");
  CHECK(Tail("a😀é", 2) == "é");
  CHECK(Tail("a😀é", 3) == "😀é");
  CHECK(Tail("abc", 0).empty());
}

TEST_CASE("broken UTF-8 is repaired") {
  CHECK(RepairUtf8("a\xFFz") == "a\uFFFDz");
  CHECK(RepairUtf8("\xC0\xAF") == "\uFFFD");
  CHECK(RepairUtf8("\xF7\xBF\xBF\xBF") == "\uFFFD");
  CHECK(RepairUtf8("\xED\xB8\x80z") == "\uFFFDz");
  CHECK(RepairUtf8("é世😀") == "é世😀");
}

TEST_CASE("only a near name is suggested") {
  constexpr std::string_view kNames[] = {"maxage", "maxsize", "cell-height"};
  CHECK(DidYouMean("MaxSzie", kNames) == ". Did you mean 'maxsize'?");
  CHECK(DidYouMean("height", kNames) == ". Did you mean 'cell-height'?");
  CHECK(DidYouMean("colour", kNames).empty());
}

TEST_CASE("a budget counts the heap and page buffers together") {
  int64_t heap = 0;
  Budget budget({.memory = 10 << 20, .heap_in_use = [&] { return heap; }});
  {
    PageBuffer buffer(budget);
    CHECK(absl::IsResourceExhausted(buffer.Reserve(11 << 20).status()));
    CHECK(buffer.Reserve(6 << 20).ok());
    heap = 5 << 20;
    CHECK(absl::IsResourceExhausted(budget.Check()));
  }
  CHECK(budget.Check().ok());
}

TEST_CASE("tasks finish in order, and stop at the first failure") {
  InOrder order(1000);
  std::vector<size_t> finished;
  const Status status = order.Run(4, [&] {
    while (const std::optional<size_t> task = order.Next()) {
      order.Finish(*task, [&finished, task] {
        finished.push_back(*task);
        return *task == 700 ? DataError("stop") : OkStatus();
      });
    }
  });
  CHECK(status.message() == "stop");
  CHECK(finished.size() == 701);
  CHECK(std::is_sorted(finished.begin(), finished.end()));
}

TEST_CASE("an exception on any thread reaches the caller") {
  InOrder order(100);
  const auto worker = [&] {
    while (const std::optional<size_t> task = order.Next()) {
      if (*task == 50) throw std::length_error("full");
      order.Finish(*task, [] { return OkStatus(); });
    }
  };
  CHECK_THROWS_AS(order.Run(3, worker), std::length_error);
}

}  // namespace jfrview
