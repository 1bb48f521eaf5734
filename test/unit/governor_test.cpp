#include "agent/jvm/governor.h"

#include <random>

#include <catch_amalgamated.hpp>

#include "agent/jvm/pause_shares.h"

namespace jfrview {

using absl::Milliseconds;
using absl::Minutes;
using absl::Seconds;

TEST_CASE("no ten minutes pass the budget, however it is asked") {
  const uint64_t max_size = GENERATE(0U, 20U << 20, 1000U << 20);
  std::mt19937 random(GENERATE(1, 2, 3, 4));
  Governor governor(max_size);
  const Cost budget{Seconds(3), std::max<uint64_t>(max_size / 10, 25'000'000)};
  std::array<Cost, 5> usual;
  for (Cost& cost : usual) cost = {Milliseconds(random() % 200), random() % 2'000'000};
  std::deque<std::pair<absl::Duration, Cost>> done;
  absl::Duration longest_gap;
  for (absl::Duration now; now < absl::Hours(3); now += Milliseconds(random() % 2000)) {
    const size_t kind = random() % usual.size();
    const Operation operation{static_cast<Operation::Kind>(kind), 100, random() % 500 == 0};
    if (governor.Wait(operation, now) != absl::ZeroDuration()) continue;
    const Cost cost{usual[kind].pause * static_cast<int>(100 + random() % 20) / 100,
                    usual[kind].bytes};
    governor.Charge(operation, cost, now);
    if (!done.empty()) longest_gap = std::max(longest_gap, now - done.back().first);
    done.emplace_back(now, cost);
    while (now - done.front().first >= Minutes(10)) done.pop_front();
    Cost sum;
    for (const auto& one : done) sum += one.second;
    REQUIRE(sum.pause < budget.pause);
    REQUIRE(sum.bytes < budget.bytes);
  }
  const Cost used = governor.Spent(absl::Hours(3)).recent;
  CHECK((used.pause > budget.pause / 3 || used.bytes > budget.bytes / 3));
  CHECK(longest_gap < Minutes(5));
}

TEST_CASE("a slow first start holds nothing back, and a second one does") {
  Governor governor(0);
  const Operation rotation{Operation::Kind::kRotation, 10};
  governor.Charge({Operation::Kind::kStart}, {Milliseconds(1200)}, Seconds(1));
  CHECK(governor.Wait(rotation, Seconds(2)) == absl::ZeroDuration());
  governor.Charge({Operation::Kind::kStart}, {Milliseconds(1200)}, Seconds(3));
  CHECK(governor.Wait(rotation, Seconds(4)) > Minutes(1));
}

TEST_CASE("the wait that the governor names is enough") {
  Governor governor(0);
  const Operation rotation{Operation::Kind::kRotation, 10};
  absl::Duration now;
  while (governor.Wait(rotation, now) == absl::ZeroDuration())
    governor.Charge(rotation, {Milliseconds(1), 3'000'000}, now += Seconds(10));
  CHECK(governor.Wait({Operation::Kind::kRotation, 10, true}, now) == absl::ZeroDuration());
  CHECK(governor.Wait(rotation, now + governor.Wait(rotation, now)) == absl::ZeroDuration());
  CHECK(governor.Spent(now + Minutes(10)).recent.bytes == 0);
  CHECK(governor.Spent(now + Minutes(10)).total.bytes == 9'000'000);
}

TEST_CASE("what has grown past the whole budget is refused before it is tried") {
  Governor governor(0);
  governor.Charge({Operation::Kind::kThreadDump, 1000}, {Milliseconds(3), 100'000}, Seconds(0));
  CHECK(governor.Wait({Operation::Kind::kThreadDump, 2000}, Seconds(1)) == absl::ZeroDuration());
  CHECK(governor.Wait({Operation::Kind::kThreadDump, 450'000}, Seconds(1)) ==
        absl::InfiniteDuration());
}

TEST_CASE("one long pause is made up for, and then forgotten") {
  Governor governor(0);
  const Operation rotation{Operation::Kind::kRotation, 10};
  governor.Charge(rotation, {Seconds(9)}, Seconds(0));
  CHECK(governor.Wait(rotation, Minutes(30)) != absl::ZeroDuration());
  CHECK(governor.Wait(rotation, Minutes(40)) == absl::ZeroDuration());
}

TEST_CASE("operations that overlap are charged for a pause once") {
  PauseShares shares;
  shares.Begin(Seconds(0));
  shares.Begin(Seconds(3));
  CHECK(shares.End(Seconds(3), Seconds(5)) == Seconds(2));
  shares.Begin(Seconds(5));
  CHECK(shares.End(Seconds(0), Seconds(6)) == Seconds(4));
  CHECK(shares.End(Seconds(5), Seconds(10)) == Seconds(4));
  // What came in between is the JVM's own.
  shares.Begin(Seconds(20));
  CHECK(shares.End(Seconds(20), Seconds(21)) == Seconds(1));
}

}  // namespace jfrview
