#include "query/decode/path.h"

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/suggest.h"
#include "base/text.h"
#include "query/decode/holding_field.h"
#include "query/secrets/secrets.h"
#include "query/values/call_path.h"

namespace jfrview {
namespace {

std::string LabelOf(const Type& owner, const Field& field) {
  if (field.name == "gcId") return "GC ID";
  if (field.name == "startTime" && owner.FindField("duration") == nullptr) return "Time";
  return field.label.empty() ? field.name : field.label;
}

const std::string& LabelOrName(const Type& type) {
  return type.label.empty() ? type.name : type.label;
}

}  // namespace

StatusOr<BoundPath::Step> BoundPath::BindStep(const Type& owner, std::string_view name) {
  if (const Field* field = owner.FindField(name)) return Step{field};
  std::vector<std::string_view> names;
  const Field* frames = owner.FindField("frames");
  if (frames != nullptr && frames->array) {
    constexpr std::pair<std::string_view, FramePick> kFrames[] = {
        {"topFrame", FramePick::kTop},
        {"topVisibleFrame", FramePick::kVisible},
        {"topNotInitFrame", FramePick::kNoConstructor},
        {"topApplicationNotInitFrame", FramePick::kApplicationNoConstructor},
        {"topApplicationFrame", FramePick::kApplication},
        {"ownFrame", FramePick::kOwn},
        {"ownNotInitFrame", FramePick::kOwnNoConstructor},
        {"entryFrame", FramePick::kEntry},
        {"callFrame", FramePick::kCall},
        {"ownPath", FramePick::kOwnPath},
        {"matchingFrame", FramePick::kMatching},
        {"callerFrame", FramePick::kCaller},
        {"calleeFrame", FramePick::kCallee}};
    for (const auto& [frame_name, pick] : kFrames) {
      if (frame_name == name) return Step{frames, pick};
      names.push_back(frame_name);
    }
  }
  for (const Field& field : owner.fields) names.push_back(field.name);
  return absl::NotFoundError(
      fmt::format("{} has no field '{}'{}", owner.name, name, DidYouMean(name, names)));
}

// The paths that no event stores. A field of the same name comes first.
std::optional<BoundPath> BoundPath::BindBuiltin(const Type& event, const Path& path) {
  BoundPath bound;
  const Field* own = event.FindField(path.front());
  bound.type_ = {Kind::kText};
  bound.label_ = "Event Type";
  if (own != nullptr) {
    const bool is_name = path == Path{"id", "name"};
    if (!event.name.ends_with("jdk.ActiveSetting") || (path != Path{"id"} && !is_name))
      return std::nullopt;
    bound.steps_ = {{own}};
    bound.label_ = LabelOf(event, *own);
    bound.derived_ = is_name ? DerivedText::kName : DerivedText::kLabel;
  } else if (const Field* object = event.FindField("object");
             path == Path{"heldBy"} && object != nullptr &&
             event.name.ends_with("OldObjectSample")) {
    bound.steps_ = {{object}};
    bound.label_ = "Held By";
    bound.derived_ = DerivedText::kHoldingField;
  } else if (path == Path{"endTime"}) {
    bound.type_ = {Kind::kTimestamp};
    bound.label_ = "End Time";
  } else if (path == Path{"jvm"}) {
    bound.type_ = {Kind::kNumber};
    bound.label_ = "JVM";
    bound.chunk_fact_ = ChunkFact::kJvm;
  } else if (path == Path{"chunkStart"}) {
    bound.type_ = {Kind::kTimestamp};
    bound.label_ = "Chunk Start";
    bound.chunk_fact_ = ChunkFact::kStart;
  } else if (path == Path{"chunkFile"}) {
    bound.label_ = "File";
    bound.chunk_fact_ = ChunkFact::kFile;
  } else if (path == Path{"eventType"} || path == Path{"eventType", "name"}) {
    bound.constant_ = Value::Text(event.name);
  } else if (path == Path{"eventType", "label"}) {
    // Two types can have one label.
    bound.constant_ = Value::Named({LabelOrName(event)}, {}, {event.name}, event.name);
  } else {
    return std::nullopt;
  }
  return bound;
}

StatusOr<BoundPath> BoundPath::Bind(const Type& event, const Path& path) {
  if (std::optional<BoundPath> builtin = BindBuiltin(event, path)) return *std::move(builtin);
  return BindStored(event, path);
}

StatusOr<BoundPath> BoundPath::BindStored(const Type& event, const Path& path) {
  BoundPath bound;
  const Type* owner = &event;
  bool is_list = false;
  for (const std::string& name : path) {
    if (is_list) return UsageError("'{}' follows a list, which has no fields", name);
    ASSIGN_OR_RETURN(const Step step, BindStep(*owner, name));
    if (step.picks != FramePick::kNone) {
      bound.label_ = "Method";
    } else if (bound.steps_.empty() || bound.steps_.back().picks != FramePick::kNone) {
      bound.label_ = LabelOf(*owner, *step.field);
    } else {
      bound.label_ += " : " + LabelOf(*owner, *step.field);
    }
    bound.steps_.push_back(step);
    is_list =
        (step.picks == FramePick::kNone || step.picks == FramePick::kOwnPath) && step.field->array;
    owner = &step.field->ValueType();
  }
  if (bound.steps_.back().picks == FramePick::kOwnPath) {
    if (bound.steps_.size() != 2 || !bound.root()->pooled || bound.root()->type->is_wrapper)
      return UsageError("only an event's own stack trace has a path");
    bound.type_ = kCallPath;
    bound.label_ = "Path";
    bound.trace_frames_ = bound.steps_.back().field;
    return bound;
  }
  const std::optional<ValueType> type = TypeOf(*bound.steps_.back().field);
  if (!type) {
    return UsageError("'{}' is a structure. Name one of its fields: {}", absl::StrJoin(path, "."),
                      absl::StrJoin(owner->fields, ", ", [](std::string* out, const Field& field) {
                        *out += field.name;
                      }));
  }
  bound.type_ = type->kind == Kind::kList && !is_list ? ValueType{type->item, type->unit} : *type;
  // A frame stands for its method, which is a constant and so is decoded only once.
  const Field* method = owner->FindField("method");
  if (bound.type_.kind == Kind::kMethod && method != nullptr && TypeOf(*method) == bound.type_) {
    bound.steps_.push_back({method});
  }
  if (bound.type_.kind == Kind::kText) {
    bound.name_field_ = NamingField(event, *bound.root());
    bound.is_secret_field_ = IsSecretField(event, *bound.root());
  }
  bound.FindShortcuts();
  return bound;
}

void BoundPath::FindShortcuts() {
  const Field& first = *root();
  if (first.array) return;
  const bool is_long = first.type->encoding == Encoding::kLong;
  if (!first.pooled && (is_long || first.type->encoding == Encoding::kInt)) {
    integer_field_ = &first;
    if (type_.kind == Kind::kNumber) stands_for_itself_below_ = is_long ? INT64_MAX : INT32_MAX;
  }
  const Field* frames = first.pooled ? first.type->FindField("frames") : nullptr;
  if (frames == nullptr || !frames->array || !PlainTrace::Of(*first.type, *frames)) return;
  if (steps_.size() == 1 && type_.kind == Kind::kStackTrace) trace_frames_ = frames;
  is_trace_flag_ = steps_.size() == 2 && steps_[1].field->index == 0 &&
                   steps_[1].field->type->encoding == Encoding::kBoolean;
}

bool BoundPath::reads_trace() const {
  return std::ranges::any_of(steps_, [](const Step& step) {
    return step.field->pooled && std::ranges::any_of(step.field->type->fields, &Field::array);
  });
}

std::optional<BoundPath::PickedMethod> BoundPath::picked_method() const {
  if (steps_.size() < 3 || steps_[1].picks == FramePick::kNone || !root()->pooled ||
      !is_from_root() || is_secret_field_ ||
      std::any_of(steps_.begin() + 2, steps_.end(),
                  [](const Step& step) { return step.picks != FramePick::kNone; }))
    return std::nullopt;
  const std::optional<PlainTrace> plain = PlainTrace::Of(*root()->type, *steps_[1].field);
  if (!plain || plain->method != steps_[2].field) return std::nullopt;
  return PickedMethod{steps_[1].picks, steps_[1].field};
}

Value BoundPath::ReadOfMethod(uint32_t code, Decoder& decoder) const {
  Datum datum = decoder.frames().frames().MethodOf(code);
  for (size_t i = 3; i < steps_.size(); ++i) datum = datum.Member(*steps_[i].field);
  return decoder.Decode(datum, *steps_.back().field, type_, kAllFrames);
}

Value BoundPath::ReadOfTrace(uint64_t key, Decoder& decoder, size_t max_frames) const {
  return steps_.size() == 1 ? decoder.DecodeTrace(*root()->type, key, *trace_frames_, max_frames)
                            : decoder.DecodePath(*root()->type, key, *trace_frames_);
}

Value BoundPath::ReadFlagOfTrace(uint64_t key, Chunk& chunk) const {
  ByteReader head = chunk.pools().FindHead(*root()->type, key);
  if (!head.ok() && key != 0) ++chunk.damage().unresolved_constants;
  return head.ok() ? Value::Boolean(head.Byte() != 0) : Value();
}

bool BoundPath::Fits(ValueType slot) const {
  if (slot.kind != Kind::kMixed) return CommonType(type_, slot) == slot;
  return type_.kind == Kind::kBoolean || type_.kind == Kind::kText ||
         type_ == ValueType{Kind::kNumber};
}

bool BoundPath::needs_stack_pattern() const {
  return std::any_of(steps_.begin(), steps_.end(),
                     [](const Step& step) { return step.picks >= FramePick::kMatching; });
}

void BoundPath::Prepare(EventReader& event) const {
  for (const Field* field : needed_fields()) {
    if (field != nullptr) event.Need(*field);
  }
}

Datum BoundPath::Walk(const EventReader& event, size_t steps, FrameSearch& frames) const {
  const Field& first = *root();
  // By its key, a frame can mostly be found without reading all of the trace.
  const bool by_key =
      steps > 1 && steps_[1].picks != FramePick::kNone && first.pooled && !first.type->is_wrapper;
  Datum datum =
      by_key ? frames.Find(steps_[1].picks, *first.type, event.VarintOf(first), *steps_[1].field)
             : event.Get(first);
  for (size_t i = by_key ? 2 : 1; i < steps; ++i) {
    const Step& step = steps_[i];
    datum = step.picks == FramePick::kNone ? datum.Member(*step.field)
                                           : frames.Find(step.picks, datum, *step.field);
  }
  return datum;
}

BoundPath::PlainRange BoundPath::PlainIn(const ChunkLocation& chunk) const {
  const Measure measure = integer_field_->measure;
  const std::optional<uint64_t> shift = chunk.PlainTickShift();
  if (integer_field_->type->encoding == Encoding::kLong) {
    if (measure == Measure::kTimespanNanos || (measure == Measure::kTimespanTicks && shift))
      return {ChunkLocation::kPlainTicks};
    if (measure == Measure::kTimestampTicks && shift) return {ChunkLocation::kPlainTicks, *shift};
  }
  return {stands_for_itself_below_};
}

Value BoundPath::Convert(uint64_t bits, const ChunkLocation& chunk) const {
  const Field& field = *integer_field_;
  if (field.type->encoding == Encoding::kLong)
    return IntegerValue(static_cast<int64_t>(bits), bits, field, chunk);
  const auto number = static_cast<int32_t>(bits);
  return number == INT32_MIN ? Value()
                             : IntegerValue(number, static_cast<uint32_t>(bits), field, chunk);
}

Value BoundPath::ConstantIn(const Chunk& chunk) const {
  if (chunk_fact_ == ChunkFact::kFile) return Value::Text(RepairUtf8(chunk.location().path));
  if (chunk_fact_ == ChunkFact::kJvm) return Value::Integer(chunk.origin().jvm);
  return chunk_fact_ == ChunkFact::kStart ? Value::Integer(chunk.location().start()) : constant_;
}

Value BoundPath::Read(const EventReader& event, Decoder& decoder, size_t max_frames) const {
  if (steps_.empty())
    return is_constant() ? ConstantIn(event.chunk()) : Value::Integer(event.EndTime());
  if (is_plain_integer()) return IntegerOf(event.VarintOf(*root()), event.chunk().location());
  if (steps_.back().picks == FramePick::kOwnPath)
    return ReadOfTrace(event.VarintOf(*root()), decoder, max_frames);
  if (is_trace_flag_) return ReadFlagOfTrace(event.VarintOf(*root()), event.chunk());
  const Datum datum = Walk(event, steps_.size(), decoder.frames());
  if (derived_ == DerivedText::kHoldingField) return Value::TextOrNull(HoldingField(datum));
  if (derived_ != DerivedText::kNone) {
    const Type* named = event.chunk().metadata().FindType(static_cast<uint64_t>(datum.Integer()));
    if (named == nullptr) return {};
    return Value::Text(derived_ == DerivedText::kName ? named->name : LabelOrName(*named));
  }
  Value value = decoder.Decode(datum, *steps_.back().field, type_, max_frames);
  if ((name_field_ == nullptr && !is_secret_field_) || !decoder.masks_secrets() ||
      value.text().empty())
    return value;
  const bool is_secret =
      is_secret_field_ ||
      IsSecretSetting(event.Get(*name_field_).String().value_or(""), value.text());
  return is_secret ? Value::Text(kMask) : value;
}

bool NeedsOwnCode(const Path& path) {
  constexpr std::string_view kSteps[] = {"ownFrame", "ownNotInitFrame", "entryFrame", "callFrame",
                                         "ownPath"};
  return std::ranges::any_of(path, [&](const std::string& step) { return IsIn(kSteps, step); });
}

bool NeedsStackPattern(const Path& path) {
  constexpr std::string_view kSteps[] = {"matchingFrame", "callerFrame", "calleeFrame"};
  return std::ranges::any_of(path, [&](const std::string& step) { return IsIn(kSteps, step); });
}

std::vector<Path> AllPaths(const Type& event) {
  std::vector<Path> paths;
  for (const Field& field : event.fields) {
    if (TypeOf(field)) {
      paths.push_back({field.name});
    } else if (!field.array) {
      for (const Field& inner : field.ValueType().fields) {
        if (TypeOf(inner)) paths.push_back({field.name, inner.name});
      }
    }
  }
  return paths;
}

}  // namespace jfrview
