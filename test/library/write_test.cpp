#include "support.h"

namespace jfrview::jfr {
namespace {

Writer OrderWriter(const std::string& path, const WriterOptions& options = {}) {
  Writer writer = Must(Writer::Create(path, options));
  Must(writer.Declare({.name = "shop.Order",
                       .fields = {{"count", FieldType::kShort},
                                  {"name", FieldType::kString},
                                  {"share", FieldType::kFloat},
                                  {"letter", FieldType::kChar},
                                  {"due", FieldType::kTime}}}));
  return writer;
}

}  // namespace

TEST_CASE("a wrong value is an error, and the file stays whole") {
  const Folder folder;
  Writer writer = OrderWriter(folder / "a.jfr");
  const std::pair<Values, const char*> wrong[] = {
      {{{"count", "secret"}}, "shop.Order.count: it takes an integer, and not a string"},
      {{{"count", 40'000}, {"eventThread", Thread{"secret"}}},
       "40000 is outside the range of short"},
      {{{"share", 1e300}}, "outside the range of float"},
      {{{"letter", "ab"}}, "a char is one character"},
      {{{"letter", "\U0001F600"}}, "a char is one character"},
      {{{"name", "\xFF"}}, "not UTF-8"},
      {{{"cont", 1}}, "Did you mean 'count'"},
      {{{"count", 1}, {"count", 2}}, "given twice"},
      {{{"duration", -1s}}, "cannot be negative"},
      {{{"startTime", {}}}, "cannot be null"},
      {{{"startTime", Time(-1s)}}, "between 1970 and 2262"},
      {{{"due", Time::max()}}, "shop.Order.due: a time must lie between 1800 and 2262"},
      {{{"due", Time::min()}}, "between 1800 and 2262"},
      {{{"stackTrace", StackTrace{{{Method("a.B", "c", "(Lx")}}}}}, "is not a method descriptor"},
      {{{"stackTrace", StackTrace{{Frame()}}}}, "a frame has no method"}};
  for (const auto& [values, words] : wrong)
    CHECK_THAT(UsageErrorOf(writer.Add("shop.Order", values)), Says(words));
  CHECK_THAT(UsageErrorOf(writer.Add("shop.Ordr", {})), Says("Did you mean 'shop.Order'"));
  Must(writer.Add("shop.Order", {{"count", 7}}));
  Must(writer.Close());
  CHECK_THAT(UsageErrorOf(writer.Add("shop.Order", {})), Says("closed"));
  CHECK(ValuesOf(folder / "a.jfr", "*", "count") == List{7});
  CHECK(BytesOf(folder / "a.jfr").find("secret") == std::string::npos);
}

TEST_CASE("a wrong declaration is an error") {
  const Folder folder;
  Writer writer = OrderWriter(folder / "a.jfr");
  const std::pair<EventType, const char*> wrong[] = {
      {{"shop.Order"}, "declared already"},
      {{"java.lang.Thread"}, "declared already"},
      {{"shop..Order"}, "not an ASCII Java name"},
      {{"T", "\xFF"}, "not UTF-8"},
      {{.name = "T", .fields = {{"a b"}}}, "T.a b: it is not an ASCII Java name"},
      {{.name = "T", .fields = {{"duration"}}}, "has that field already"},
      {{.name = "T", .fields = {{"a", FieldType::kStructure}}}, "cannot be declared"},
      {{.name = "T", .fields = {{.name = "a", .array = true}}}, "cannot be an array"},
      {{.name = "T", .fields = {{"a", FieldType::kString, "", Unit::kBytes}}}, "only a number"}};
  for (const auto& [type, words] : wrong)
    CHECK_THAT(UsageErrorOf(writer.Declare(type)), Says(words));
  Must(writer.Close());
  CHECK(Must(Recording::Open(folder / "a.jfr")).types().size() == 1);
}

TEST_CASE("the implicit fields are filled in") {
  const Folder folder;
  Writer writer = OrderWriter(folder / "a.jfr");
  const Time before = std::chrono::system_clock::now();
  Must(writer.Add("shop.Order", {{"duration", 1h}}));
  Must(writer.Close());
  const Recording recording = Must(Recording::Open(folder / "a.jfr"));
  Events events = recording.Read();
  const Event& event = *events.begin();
  CHECK(event.end() >= before);
  CHECK(event.end() <= std::chrono::system_clock::now());
  CHECK(event.start() == recording.start());
  CHECK(Must(event.Get("eventThread.osThreadId")) == Value(getpid()));
  CHECK(Must(event.Get("stackTrace")).is_null());
  CHECK(Must(event.Get("share")).is_null());
}

TEST_CASE("a file appears at Close, and replaces none") {
  const Folder folder;
  Must(OrderWriter(folder / "a.jfr", {.chunk_size = 1}).Add("shop.Order", {}));
  CHECK(folder.empty());
  CHECK_THAT(UsageErrorOf(Writer::Create(folder / "a.jfr", {.start = Time(-1s)})), Says("1970"));
  Writer late = OrderWriter(folder / "a.jfr");
  std::ofstream(folder / "a.jfr") << "mine";
  CHECK(late.Close().error().kind == Error::Kind::kData);
  CHECK_THAT(Writer::Create(folder / "a.jfr").error().message, Says("already exists"));
  CHECK(BytesOf(folder / "a.jfr") == "mine");
}

TEST_CASE("events out of order are found by their time, and are of one JVM") {
  const Folder folder;
  Writer writer = OrderWriter(folder / "a.jfr", {.start = kNoon, .chunk_size = 1});
  const StackTrace stack{
      {{Method("java.util.List", "size", "()I")}, {Method("shop.Cart", "total")}}};
  for (const auto second : {50s, 10s, 40s, 20s})
    Must(writer.Add("shop.Order", {{"startTime", kNoon + second}, {"stackTrace", stack}}));
  Must(writer.Close(kNoon + 1min));
  const Recording early = Must(Recording::Open(folder / "a.jfr", {{"to", "2023-11-15T12:00:25Z"}}));
  const Table table =
      Must(early.Query("SELECT APPLICATION_FRAME(stackTrace), COUNT(*), WINDOW_LENGTH() FROM "
                       "shop.Order GROUP BY 1"));
  CHECK(table.rows == std::vector<List>{{"shop.Cart.total()", 2, 25s}});
  CHECK(table.notes.empty());
  CHECK(Must(Recording::Open(folder / "a.jfr")).end() == kNoon + 1min);
}

TEST_CASE("a file starts with its earliest event, and a type that was read can be declared") {
  const Folder folder;
  Writer writer = OrderWriter(folder / "a.jfr");
  Must(writer.Add("shop.Order", {{"startTime", kNoon + 10s}, {"duration", 1s}}));
  Must(writer.Add("shop.Order", {{"startTime", kNoon}, {"duration", 12s}}));
  Must(writer.Close());
  const Recording recording = Must(Recording::Open(folder / "a.jfr"));
  CHECK(recording.start() == kNoon);
  Writer second = Must(Writer::Create(folder / "b.jfr"));
  Must(second.Declare(recording.types().at(0)));
  Must(second.Close());
  CHECK(Must(Recording::Open(folder / "b.jfr")).types().at(0).fields ==
        recording.types().at(0).fields);
}

}  // namespace jfrview::jfr
