#include "query/path.h"

#include <absl/strings/str_join.h>

#include "base/suggest.h"
#include "query/secrets.h"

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

bool IsAnyFrame(const Datum& /*frame*/) { return true; }

bool IsNoConstructor(const Datum& frame) {
  return frame.Member("method").Member("name").String() != "<init>";
}

// Lambda classes and method handles have code that is in nobody's source.
bool IsVisible(const Datum& frame) {
  return frame.Member("method").Member("hidden").Integer() == 0;
}

bool IsApplicationCode(const Datum& frame) {
  const Datum loader = frame.Member("method").Member("type").Member("classLoader");
  // Whatever a JDK calls its boot loader, it is the one without a class.
  return !loader.Member("type").is_null() && IsVisible(frame);
}

}  // namespace

StatusOr<BoundPath::Step> BoundPath::BindStep(const Type& owner, std::string_view name) {
  if (const Field* field = owner.FindField(name)) return Step{field};
  std::vector<std::string_view> names;
  const Field* frames = owner.FindField("frames");
  if (frames != nullptr && frames->array) {
    constexpr std::pair<std::string_view, FrameTest> kFrames[] = {
        {"topFrame", IsAnyFrame},
        {"topVisibleFrame", IsVisible},
        {"topNotInitFrame", IsNoConstructor},
        {"topApplicationFrame", IsApplicationCode}};
    for (const auto& [frame_name, test] : kFrames) {
      if (frame_name == name) return Step{frames, test};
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
    bound.type_text_ = is_name ? TypeText::kName : TypeText::kLabel;
  } else if (path == Path{"endTime"}) {
    bound.type_ = {Kind::kTimestamp};
    bound.label_ = "End Time";
  } else if (path == Path{"jvm"}) {
    bound.type_ = {Kind::kNumber};
    bound.label_ = "JVM";
    bound.is_jvm_ = true;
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
  BoundPath bound;
  const Type* owner = &event;
  bool is_list = false;
  for (const std::string& name : path) {
    if (is_list) return UsageError("'{}' follows a list, which has no fields", name);
    ASSIGN_OR_RETURN(const Step step, BindStep(*owner, name));
    if (step.picks != nullptr) {
      bound.label_ = "Method";
    } else if (bound.steps_.empty() || bound.steps_.back().picks != nullptr) {
      bound.label_ = LabelOf(*owner, *step.field);
    } else {
      bound.label_ += " : " + LabelOf(*owner, *step.field);
    }
    bound.steps_.push_back(step);
    is_list = step.picks == nullptr && step.field->array;
    owner = &step.field->ValueType();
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
  if (bound.type_.kind == Kind::kText) bound.name_field_ = NamingField(event, *bound.root());
  return bound;
}

bool BoundPath::Fits(ValueType slot) const {
  if (slot.kind != Kind::kMixed) return CommonType(type_, slot) == slot;
  return type_.kind == Kind::kBoolean || type_.kind == Kind::kText ||
         type_ == ValueType{Kind::kNumber};
}

bool BoundPath::searches_frames() const {
  return std::any_of(steps_.begin(), steps_.end(), [](const Step& step) {
    return step.picks != nullptr && step.picks != IsAnyFrame;
  });
}

void BoundPath::Prepare(EventReader& event) const {
  for (const Field* field : {root(), name_field_}) {
    if (field != nullptr) event.Need(*field);
  }
}

Datum BoundPath::Follow(const Datum& from, const Step& step) {
  const Datum member = from.Member(*step.field);
  if (step.picks == nullptr) return member;
  for (Datum::Elements frames = member.elements(); frames.left() > 0;) {
    const Datum frame = frames.Next();
    if (step.picks(frame)) return frame;
  }
  return {};
}

Datum BoundPath::Walk(const EventReader& event, size_t steps) const {
  Datum datum = event.Get(*root());
  for (size_t i = 1; i < steps; ++i) datum = Follow(datum, steps_[i]);
  return datum;
}

std::optional<uint64_t> BoundPath::LastKey(const EventReader& event) const {
  size_t last = steps_.size() - 1;
  while (!steps_[last].field->pooled || steps_[last].field->array) --last;
  if (last == 0) return event.KeyOf(*root());
  const Datum owner = Walk(event, last);
  return owner.is_null() ? std::nullopt : std::optional(owner.KeyOf(*steps_[last].field));
}

Value BoundPath::Read(const EventReader& event, Decoder& decoder, size_t max_frames) const {
  if (is_jvm_) return Value::Integer(event.origin().jvm);
  if (steps_.empty()) return is_constant() ? constant_ : Value::Integer(event.EndTime());
  const Datum datum = Walk(event, steps_.size());
  if (type_text_ != TypeText::kNone) {
    const Type* named = event.metadata().FindType(static_cast<uint64_t>(datum.Integer()));
    if (named == nullptr) return {};
    return Value::Text(type_text_ == TypeText::kName ? named->name : LabelOrName(*named));
  }
  Value value = decoder.Decode(datum, *steps_.back().field, type_, max_frames);
  const bool is_secret = name_field_ != nullptr && decoder.masks_secrets() &&
                         !value.text().empty() &&
                         IsSecretName(event.Get(*name_field_).String().value_or(""));
  return is_secret ? Value::Text(std::string(kMask)) : value;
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
