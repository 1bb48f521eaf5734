// What is written is read back, for random types and values.
#include <cmath>
#include <random>

#include "support.h"

namespace jfrview::jfr {
namespace {

class Maker {
 public:
  explicit Maker(uint64_t seed) : random_(seed) {}

  uint64_t Below(uint64_t limit) { return random_() % limit; }

  // Each has two fields of each type, in an order of its own.
  EventType TypeNamed(const std::string& name) {
    EventType type{name, Text(), {"Random", name}};
    for (int i = 0; i < 2 * static_cast<int>(FieldType::kStructure); ++i) {
      const auto kind = static_cast<FieldType>(i / 2);
      const bool has_unit = kind >= FieldType::kInt && kind <= FieldType::kDouble;
      type.fields.push_back({"f" + std::to_string(i), kind, Text(),
                             has_unit ? static_cast<Unit>(Below(8)) : Unit::kNone});
    }
    for (size_t i = type.fields.size(); i > 1; --i)
      std::swap(type.fields[i - 1], type.fields[Below(i)]);
    return type;
  }

  Value Item(FieldType type) {
    using enum FieldType;
    if (type >= kInt && Below(8) == 0) return {};
    switch (type) {
      case kBoolean:
        return Below(2) == 0;
      case kByte:
        return static_cast<int8_t>(random_());
      case kChar:
        return kCharacters[Below(std::size(kCharacters) - 1)];
      case kShort:
        return static_cast<int16_t>(random_());
      case kInt:
        return Integer(32);
      case kLong:
        return Integer(64);
      case kFloat:
        return Real(24, 40);
      case kDouble:
        return Real(64, 150);
      case kString:
        return Text();
      case kDuration:
        return Duration(Integer(53));
      case kTime:
        return kNoon + Duration(Integer(52));
      case kThread:
        return Thread{Text(), static_cast<int64_t>(Below(5)), static_cast<int64_t>(Below(5))};
      case kClass:
        return Class{kClasses[Below(std::size(kClasses))]};
      case kMethod:
        return SomeMethod();
      default:
        return SomeStack();
    }
  }

 private:
  static constexpr const char* kCharacters[] = {"a", "Z", " ", "\"", "<", "é", "€", "\U0001F600"};
  static constexpr const char* kClasses[] = {"java.lang.String", "a.B$C", "Plain", "int[][]",
                                             "a.B[]"};

  // Of any length up to `bits`, but not the least, which is null.
  int64_t Integer(int bits) {
    const auto size = static_cast<int64_t>(random_() >> (65 - bits) >> Below(bits - 1));
    return Below(2) == 0 ? size : -size;
  }

  double Real(int bits, int smallest) {
    const auto digits = static_cast<double>(Integer(bits));
    return std::ldexp(digits, static_cast<int>(Below(smallest + 20)) - smallest);
  }

  std::string Text() {
    std::string text;
    for (uint64_t left = Below(Below(8) == 0 ? 300 : 5); left > 0; --left)
      text += kCharacters[Below(std::size(kCharacters))];
    return text;
  }

  Method SomeMethod() {
    const char* owner = kClasses[Below(3)];
    const std::string name = "m" + std::to_string(Below(9));
    return {owner, name, Below(2) == 0 ? "()V" : "([ILa/B;J)[La/B;"};
  }

  StackTrace SomeStack() {
    StackTrace stack{std::vector<Frame>(1 + Below(6)), Below(2) == 0};
    for (Frame& frame : stack.frames) frame = {SomeMethod(), static_cast<int>(Below(500)) - 1};
    return stack;
  }

  std::mt19937_64 random_;
};

using Written = std::vector<std::pair<EventType, Values>>;

Written WriteRandomly(uint64_t seed, const std::string& path) {
  Maker maker(seed);
  Writer writer = Must(Writer::Create(path, {.chunk_size = maker.Below(40'000)}));
  std::vector<EventType> types;
  Written written;
  for (int i = 0; i < 60; ++i) {
    if (types.empty() || maker.Below(25) == 0)
      Must(writer.Declare(types.emplace_back(maker.TypeNamed("random.T" + std::to_string(i)))));
    auto& [type, values] = written.emplace_back(types[maker.Below(types.size())], Values());
    values = {{"startTime", kNoon + i * 1s + Duration(maker.Below(3'000'000'000))},
              {"duration", Duration(maker.Below(1'000'000'000))},
              {"eventThread", maker.Item(FieldType::kThread)},
              {"stackTrace", maker.Item(FieldType::kStackTrace)}};
    for (const Field& field : type.fields) values.emplace_back(field.name, maker.Item(field.type));
    Must(writer.Add(type.name, values));
  }
  Must(writer.Close());
  return written;
}

void CheckHolds(const std::string& path, const Written& written) {
  auto expected = written.begin();
  Events events = Must(Recording::Open(path)).Read();
  for (const Event& event : events) {
    REQUIRE(expected != written.end());
    const auto& [type, values] = *expected++;
    REQUIRE(std::tie(event.type().name, event.type().label, event.type().categories) ==
            std::tie(type.name, type.label, type.categories));
    REQUIRE(std::equal(type.fields.begin(), type.fields.end(), event.type().fields.begin() + 4));
    for (const auto& [name, value] : values) {
      CAPTURE(name);
      REQUIRE(Must(event.Get(name)) == value);
    }
  }
  CHECK(expected == written.end());
  CHECK(events.notes().empty());
}

}  // namespace

TEST_CASE("all field types are read as they were written, and as they were set") {
  const uint64_t seed = GENERATE(range(0, 20));
  CAPTURE(seed);
  const Folder folder;
  Written written = WriteRandomly(seed, folder / "a.jfr");
  CheckHolds(folder / "a.jfr", written);
  Maker maker(seed);
  auto next = written.begin();
  Must(Must(Recording::Open(folder / "a.jfr")).Rewrite(folder / "b.jfr", [&](EditableEvent& event) {
    auto& [type, values] = *next++;
    for (int changes = 0; changes < 3; ++changes) {
      const size_t place = maker.Below(type.fields.size());
      event.Set(type.fields[place].name,
                values[4 + place].second = maker.Item(type.fields[place].type));
    }
    return Verdict::kKeep;
  }));
  CheckHolds(folder / "b.jfr", written);
}

// For the test that has the JDK read it.
TEST_CASE("a random recording goes to random.jfr", "[.for-the-jdk]") {
  CheckHolds("random.jfr", WriteRandomly(1, "random.jfr"));
}

// The file was written with this seed, so Maker must keep giving the same values for it.
TEST_CASE("what earlier releases wrote is read whole") {
  const Folder folder;
  CheckHolds(STORED_FILES "/writer-1.jfr", WriteRandomly(1, folder / "a.jfr"));
}

}  // namespace jfrview::jfr
