#include "support.h"

namespace jfrview::jfr {

TEST_CASE("a rewrite keeps, drops and changes events") {
  const Folder folder;
  const Recording shop = Must(Recording::Open(SAMPLE_RECORDING));
  const auto decide = [](EditableEvent& event) {
    if (event.type().name != "jdk.JavaMonitorEnter") return Verdict::kDrop;
    if (Must(event.Get("eventThread.javaName")) == Value("cashier"))
      event.Set("eventThread", Thread{"anyone", 9});
    event.Set("startTime", event.start() + 1h);
    return Verdict::kKeep;
  };
  CHECK(Must(shop.Rewrite(folder / "a.jfr", decide)).empty());
  CHECK(ValuesOf(folder / "a.jfr", "*", "eventThread.javaName") ==
        List{"worker", "anyone", "worker", "anyone"});
  const Recording moved =
      Must(Recording::Open(folder / "a.jfr", {{"from", "2023-11-15T13:00:00Z"}}));
  CHECK(Must(moved.Query("SELECT SUM(duration) FROM JavaMonitorEnter")).rows.at(0).at(0) ==
        Value(2575ms));
  for (const char* gone : {"cashier", "com/shop/Item"}) {
    CHECK(BytesOf(SAMPLE_RECORDING).find(gone) != std::string::npos);
    CHECK(BytesOf(folder / "a.jfr").find(gone) == std::string::npos);
  }
}

TEST_CASE("a rewrite that fails leaves no file") {
  const Folder folder;
  const Recording shop = Must(Recording::Open(SAMPLE_RECORDING));
  const auto set_late = [&](const char* field, const Value& value) {
    return UsageErrorOf(shop.Rewrite(folder / "a.jfr", [&](EditableEvent& event) {
      if (event.start() > kNoon + 20s) event.Set(field, value);
      return Verdict::kKeep;
    }));
  };
  CHECK_THAT(set_late("sampledThread", "text"), Says("it takes a Thread, and not a string"));
  CHECK_THAT(set_late("thread", Thread()), Says("has no field 'thread'"));
  const auto leave = [](EditableEvent&) -> Verdict { throw std::domain_error("mine"); };
  CHECK_THROWS_AS(shop.Rewrite(folder / "a.jfr", leave), std::domain_error);
  CHECK(folder.empty());
}

TEST_CASE("a rewrite refuses what the recording's clock cannot count") {
  const Folder folder;
  std::string bytes = BytesOf(SAMPLE_RECORDING);
  // The header's ticks per second become 2^32.
  bytes.replace(56, 8, {0, 0, 0, 1, 0, 0, 0, 0});
  std::ofstream(folder / "fast.jfr", std::ios::binary) << bytes;
  const Recording fast = Must(Recording::Open(folder / "fast.jfr"));
  const auto set = [&](const char* field, const Value& value) {
    return fast.Rewrite(folder / "a.jfr", [&](EditableEvent& event) {
      if (event.type().name == "jdk.JavaMonitorEnter") event.Set(field, value);
      return Verdict::kKeep;
    });
  };
  constexpr Duration kCentury = std::chrono::years(100);
  CHECK_THAT(UsageErrorOf(set("startTime", kNoon + kCentury)),
             Says("outside the range of the recording's clock"));
  CHECK_THAT(UsageErrorOf(set("duration", kCentury)),
             Says("outside the range of the recording's clock"));
  Must(set("duration", kCentury / 2));
}

TEST_CASE("an array is read as a list, and can only be set to null") {
  const Folder folder;
  REQUIRE(ValuesOf(STRUCTURES_RECORDING, "Heap", "ages").at(0) == Value(List{1, -2, 3000}));
  const auto set_ages = [&](const Value& value) {
    return Must(Recording::Open(STRUCTURES_RECORDING))
        .Rewrite(folder / "a.jfr", [&](EditableEvent& event) {
          event.Set("ages", value);
          return Verdict::kKeep;
        });
  };
  CHECK_THAT(UsageErrorOf(set_ages(List{4})), Says("can only be set to null"));
  Must(set_ages({}));
  CHECK(ValuesOf(folder / "a.jfr", "Heap", "ages").at(0) == Value(List()));
}

}  // namespace jfrview::jfr
