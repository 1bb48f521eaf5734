#include <new>

#include "support.h"

namespace {

thread_local size_t allocations = 0;

}  // namespace

#if !defined(__has_feature)
#define __has_feature(name) 0
#endif
#if !__has_feature(address_sanitizer)
__attribute__((visibility("default"))) void* operator new(size_t size) {
  ++allocations;
  if (void* block = std::malloc(size)) return block;
  throw std::bad_alloc();
}
__attribute__((visibility("default"))) void operator delete(void* block) noexcept {
  std::free(block);
}
__attribute__((visibility("default"))) void operator delete(void* block, size_t) noexcept {
  std::free(block);
}
#endif

namespace jfrview::jfr {
namespace {

Recording Shop(const Options& window = {}) {
  return Must(Recording::Open(SAMPLE_RECORDING, window));
}

size_t CountOf(Events events) {
  size_t count = 0;
  for (auto event = events.begin(); event != Events::end(); ++event) ++count;
  return count;
}

}  // namespace

TEST_CASE("events are read by type and window") {
  CHECK(CountOf(Shop().Read()) == 1297);
  CHECK(CountOf(Shop().Read("ExecutionSample")) == 1289);
  CHECK(CountOf(Shop().Read("*Monitor*, jdk.ObjectAllocationSample")) == 8);
  const Recording late = Shop({{"maxage", "15s"}});
  CHECK(CountOf(late.Read("ExecutionSample")) == 9);
  CHECK(late.start() == kNoon + 15s);
  CHECK(late.end() == kNoon + 30s);
  CHECK(Must(late.Query("SELECT COUNT(*) FROM ExecutionSample")).rows.at(0).at(0) == Value(9));
  CHECK_THAT(Shop().Read("ExecutionSampel").notes().at(0).message, Says("Did you mean"));
  CHECK_THAT(UsageErrorOf(Recording::Open(SAMPLE_RECORDING, {{"limit", "1"}})), Says("'limit'"));
  CHECK(Recording::Open("/nonexistent.jfr").error().kind == Error::Kind::kData);
}

TEST_CASE("values are typed") {
  Events events = Shop().Read("JavaMonitorEnter");
  const Event& event = *++events.begin();
  CHECK(event.type().label == "Java Monitor Blocked");
  CHECK(event.type().fields.at(1) == Field{"duration", FieldType::kDuration, "Duration"});
  CHECK(event.start() == kNoon + 14s);
  CHECK(event.duration() == 2500ms);
  CHECK(Must(event.Get("endTime")) == Value(event.end()));
  CHECK(Must(event.Get("eventThread")) == Value(Thread{"cashier", 2, 1002}));
  CHECK(Must(event.Get("eventThread.javaName")) == Value("cashier"));
  CHECK(Must(event.Get("stackTrace.topFrame.method.type")) == Value(Class{"com.shop.Cart"}));
  const Method main("com.shop.Main", "main", "([Ljava/lang/String;)V");
  CHECK(main.text() == "com.shop.Main.main(String[])");
  CHECK(Must(event.Get("stackTrace")) ==
        Value(StackTrace{{{Method("com.shop.Cart", "checkout"), 10}, {main, 11}}}));
  CHECK_THAT(UsageErrorOf(event.Get("eventThread.javaNam")), Says("Did you mean 'javaName'"));
}

TEST_CASE("a path is checked when it is bound") {
  const Recording shop = Shop();
  CHECK_THAT(UsageErrorOf(shop.Bind<int64_t>("JavaMonitorEnter", "duration")),
             Says("is a Duration, and not an integer"));
  CHECK_THAT(UsageErrorOf(shop.Bind<Time>("Nothing", "startTime")), Says("no event type"));
  CHECK_THAT(UsageErrorOf(shop.Bind<Time>("ExecutionSample", "start")), Says("no field 'start'"));
  const auto weight = Must(shop.Bind<int64_t>("*", "weight"));
  int64_t total = 0;
  for (const Event& event : shop.Read()) {
    if (const int64_t* bytes = event.Get(weight)) total += *bytes;
  }
  CHECK(total == 10'000);
}

TEST_CASE("bound paths allocate nothing for each event", "[own-new]") {
  const Folder folder;
  Writer writer = Must(Writer::Create(folder / "a.jfr"));
  Must(writer.Declare({.name = "T", .fields = {{"text", FieldType::kString}}}));
  for (int i = 0; i < 1000; ++i) {
    Must(writer.Add("T", {{"text", "longer than a short string " + std::to_string(1000 + i)},
                          {"stackTrace", StackTrace{{{Method("a.B", "c"), i}}}}}));
  }
  Must(writer.Close());
  const Recording recording = Must(Recording::Open(folder / "a.jfr"));
  const auto text = Must(recording.Bind<std::string>("T", "text"));
  const auto stack = Must(recording.Bind<StackTrace>("T", "stackTrace"));
  const auto thread = Must(recording.Bind<Thread>("T", "eventThread"));
  const auto top = Must(recording.Bind<Method>("T", "stackTrace.topFrame"));
  const auto end = Must(recording.Bind<Time>("T", "endTime"));
  int whole = 0;
  size_t after_first = 0;
  const size_t before = allocations;
  Events events = recording.Read();
  for (const Event& event : events) {
    whole += event.Get(text) && event.Get(stack) && event.Get(thread) && event.Get(top) &&
             event.Get(end);
    if (whole == 1) after_first = allocations;
    if (whole == 1000) break;
  }
  const size_t later = allocations - after_first;
  CHECK(whole == 1000);
  CHECK(after_first > before);
  CHECK(later == 0);
}

TEST_CASE("handlers get their types until one stops") {
  int samples = 0;
  int waits = 0;
  const auto on_sample = [&](const Event&) { return ++samples, Flow::kContinue; };
  const auto on_wait = [&](const Event&) { return ++waits == 2 ? Flow::kStop : Flow::kContinue; };
  CHECK(Shop().Dispatch({{"ExecutionSample", on_sample}, {"JavaMonitorEnter", on_wait}}).empty());
  CHECK(samples == 1287);
  CHECK(waits == 2);
}

TEST_CASE("views and queries give typed rows") {
  const Table hot = Must(Shop().View("hot-methods", {{"limit", "1"}}));
  REQUIRE(hot.rows.size() == 1);
  CHECK(hot.rows[0][0] == Value("com.shop.Parser.parse(String, int[][], Map$Entry)"));
  CHECK(hot.rows[0][1] == Value(1202));
  CHECK(hot.rows[0][2] == Value(1202.0 / 1289));
  CHECK(hot.columns[2].unit == Unit::kFraction);
  const Table waits = Must(Shop().Query(
      "SELECT duration, startTime, stackTrace FROM JavaMonitorEnter ORDER BY 1 DESC LIMIT 1"));
  CHECK(waits.rows.at(0) == List{2500ms, kNoon + 14s,
                                 List{"com.shop.Cart.checkout()", "com.shop.Main.main(String[])"}});
  CHECK(Must(Shop().View("triage")).columns.at(0).name == "severity");
  CHECK_THAT(UsageErrorOf(Shop().View("hot-metods")), Says("Did you mean"));
  CHECK_THAT(UsageErrorOf(Shop().View("all-views")), Says("more than one table"));
  CHECK_THAT(UsageErrorOf(Shop().Query("SELECT")), Says("expected"));
}

TEST_CASE("damage costs a chunk, and has a note") {
  const Folder folder;
  const std::string bytes = BytesOf(SAMPLE_RECORDING);
  std::ofstream(folder / "cut.jfr") << bytes.substr(0, bytes.size() - 9);
  const Recording cut = Must(Recording::Open(folder / "cut.jfr"));
  CHECK(CountOf(cut.Read("ExecutionSample")) == 1287);
  CHECK(cut.Read().notes().at(0).code == "damaged");
}

template <typename T>
constexpr bool kLendsFromTemporary = requires(Result<T> result) { std::move(result)->is_null(); } ||
                                     requires(T value) { std::move(value).template As<bool>(); };

TEST_CASE("no pointer is given into a temporary") {
  STATIC_CHECK_FALSE(kLendsFromTemporary<Value>);
}

}  // namespace jfrview::jfr
