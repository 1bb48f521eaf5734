#include "library/content_maker.h"

#include <algorithm>

#include "base/suggest.h"
#include "base/text.h"
#include "query/values/java_names.h"

namespace jfrview::jfr::internal {
namespace {

using Members = Content::Members;

// Views tell an application's frames by their loader, which a Class does not name.
Content MakeClass(std::string_view name) {
  const bool is_jdk =
      std::ranges::any_of(std::array{"java.", "javax.", "jdk.", "sun.", "com.sun."},
                          [&](std::string_view package) { return name.starts_with(package); });
  Members loader = {{"name", {is_jdk ? "bootstrap" : "app"}}};
  if (!is_jdk)
    loader.emplace_back("type", MakeClass("jdk.internal.loader.ClassLoaders$AppClassLoader"));
  return {Members{{"name", {StoredClassName(name)}}, {"classLoader", {std::move(loader)}}}};
}

Content MakeThread(const Thread& thread) {
  return {Members{{"osName", {thread.name}},
                  {"osThreadId", {thread.os_id}},
                  {"javaName", {thread.name}},
                  {"javaThreadId", {thread.java_id}}}};
}

StatusOr<Content> MakeChar(std::string_view text) {
  if (RepairUtf8(text) != text || TextWidth(text) != 1)
    return UsageError("a char is one character, up to U+FFFF");
  return Content{int64_t{TakeCharacter(text)}};
}

// An unsigned one is stored as the signed number of the same bits.
StatusOr<Content> MakeInteger(const StoredField& field, int64_t number) {
  const Encoding encoding = field.ValueType().encoding;
  if (!field.is_unsigned || encoding == Encoding::kLong) return Content{number};
  const int bits = encoding == Encoding::kByte ? 8 : (encoding == Encoding::kShort ? 16 : 32);
  if (number >> bits != 0) return UsageError("{} does not fit in {} unsigned bits", number, bits);
  return Content{number - (number >> (bits - 1) << bits)};
}

StatusOr<int64_t> UnlessSaturated(int64_t ticks) {
  if (ticks != INT64_MIN && ticks != INT64_MAX) return ticks;
  return UsageError("it is outside the range of the recording's clock");
}

StatusOr<int64_t> TicksAt(int64_t time, const ChunkHeader& clock, const CorrectedClock* corrected) {
  // The JDK goes by the distance from the chunk's start, which wraps around near the ends of Time.
  constexpr int64_t kYear1800 = -5'364'662'400'000'000'000;
  constexpr int64_t kYear2262 = 9'214'646'400'000'000'000;
  if (time < kYear1800 || time >= kYear2262)
    return UsageError("a time must lie between 1800 and 2262");
  if (corrected != nullptr) return UnlessSaturated(corrected->TicksAt(time));
  ASSIGN_OR_RETURN(const int64_t distance,
                   UnlessSaturated(clock.NanosToTicks(SaturatingSubtract(time, clock.start))));
  return UnlessSaturated(SaturatingAdd(clock.start_ticks, distance));
}

}  // namespace

StatusOr<const StoredField*> FieldNamed(const Type& type, std::string_view name) {
  if (const StoredField* field = type.FindField(name)) return field;
  std::vector<std::string_view> names;
  names.reserve(type.fields.size());
  for (const StoredField& field : type.fields) names.push_back(field.name);
  return UsageError("{} has no field '{}'{}", type.name, name, DidYouMean(name, names));
}

StatusOr<Content> ContentMaker::Make(const Type& owner, const StoredField& field,
                                     const Value& value) {
  StatusOr<Content> content = MakeField(field, value);
  if (content.ok()) return content;
  return UsageError("{}.{}: {}", owner.name, field.name, content.status().message());
}

StatusOr<Content> ContentMaker::MakeField(const StoredField& field, const Value& value) {
  if (value.is_null() && (field.name == "startTime" || field.name == "duration"))
    return UsageError("it cannot be null");
  if (value.is_null()) return Content();
  if (field.array) return UsageError("an array can only be set to null, which empties it");
  const FieldType type = FieldTypeOf(field);
  if (const Value example = ExampleOf(type); example.index() != value.index())
    return UsageError("it takes {}, and not {}", Describe(example), Describe(value));
  if (const auto* truth = value.As<bool>()) return Content{int64_t{*truth ? 1 : 0}};
  if (const auto* integer = value.As<int64_t>()) return MakeInteger(field, *integer);
  if (const auto* real = value.As<double>()) return Content{*real};
  if (const auto* duration = value.As<Duration>()) return MakeTime(field, duration->count());
  if (const auto* time = value.As<Time>()) return MakeTime(field, time->time_since_epoch().count());
  if (const auto* text = value.As<std::string>())
    return type == FieldType::kChar ? MakeChar(*text) : Content{*text};
  if (const auto* thread = value.As<Thread>()) return MakeThread(*thread);
  if (const auto* named = value.As<Class>()) return MakeClass(named->name);
  if (const auto* trace = value.As<StackTrace>()) return MakeStackTrace(field.ValueType(), *trace);
  const StoredField* in_frame = field.ValueType().FindField("method");
  ASSIGN_OR_RETURN(Content method,
                   MakeMethod(in_frame != nullptr ? in_frame : &field, *value.As<Method>()));
  return in_frame != nullptr ? Content{Members{{"method", std::move(method)}}} : method;
}

StatusOr<Content> ContentMaker::MakeTime(const StoredField& field, int64_t nanos) const {
  int64_t number = nanos;
  if (field.measure == Measure::kTimestampTicks) {
    ASSIGN_OR_RETURN(number, TicksAt(nanos, clock_, corrected_));
  } else if (nanos != kIndefinite && field.measure == Measure::kTimespanTicks) {
    ASSIGN_OR_RETURN(number, UnlessSaturated(corrected_ != nullptr ? corrected_->TicksIn(nanos)
                                                                   : clock_.NanosToTicks(nanos)));
  } else if (nanos != kIndefinite) {
    number = nanos / NanosPerUnit(field.measure);
  }
  const Encoding encoding = field.ValueType().encoding;
  if (encoding == Encoding::kFloat || encoding == Encoding::kDouble)
    return Content{static_cast<double>(number)};
  return Content{number};
}

// `field` is null where a writer's frames have no method.
StatusOr<Content> ContentMaker::MakeMethod(const StoredField* field, const Method& method) {
  if (field == nullptr || method == Method()) return Content();
  if (const auto known = methods_.find({field->type, method});
      field->pooled && known != methods_.end())
    return Content{known->second};
  if (!IsMethodDescriptor(method.descriptor()))
    return UsageError("'{}' is not a method descriptor such as (Ljava/lang/String;I)V",
                      method.descriptor());
  Content content{Members{{"type", MakeClass(method.class_name())},
                          {"name", {method.name()}},
                          {"descriptor", {method.descriptor()}}}};
  if (!field->pooled) return content;
  ASSIGN_OR_RETURN(const Content::Key key, encoder_.Define(*field->type, content));
  methods_.emplace(std::pair(field->type, method), key);
  return Content{key};
}

StatusOr<Content> ContentMaker::MakeStackTrace(const Type& type, const StackTrace& trace) {
  const StoredField* frames = type.FindField("frames");
  const StoredField* method_field = frames != nullptr ? frames->type->FindField("method") : nullptr;
  Content::Items items;
  for (const Frame& frame : trace.frames) {
    // The JDK cannot print such a frame.
    if (frame.method == Method()) return UsageError("a frame has no method");
    ASSIGN_OR_RETURN(Content method, MakeMethod(method_field, frame.method));
    items.push_back(
        {Members{{"method", std::move(method)}, {"lineNumber", {int64_t{frame.line}}}}});
  }
  return Content{
      Members{{"truncated", {int64_t{trace.truncated ? 1 : 0}}}, {"frames", {std::move(items)}}}};
}

}  // namespace jfrview::jfr::internal
