#include "query/path.h"

#include <absl/strings/str_join.h>

#include "base/suggest.h"

namespace jfrview {
namespace {

std::string LabelOf(const Type& owner, const Field& field) {
  if (field.name == "gcId") return "GC ID";
  if (field.name == "startTime" && owner.FindField("duration") == nullptr) return "Time";
  return field.label.empty() ? field.name : field.label;
}

bool IsConstructor(const Datum& frame) {
  return frame.Member("method").Member("name").String() == "<init>";
}

bool IsApplicationCode(const Datum& frame) {
  const Datum loader = frame.Member("method").Member("type").Member("classLoader");
  // Whatever a JDK calls its boot loader, it is the one without a class.
  return !loader.Member("type").is_null();
}

}  // namespace

StatusOr<BoundPath::Step> BoundPath::BindStep(const Type& owner, std::string_view name) {
  if (const Field* field = owner.FindField(name)) return Step{Pick::kField, field};
  std::vector<std::string_view> names;
  const Field* frames = owner.FindField("frames");
  if (frames != nullptr && frames->array) {
    constexpr std::pair<std::string_view, Pick> kFrames[] = {
        {"topFrame", Pick::kTopFrame},
        {"topNotInitFrame", Pick::kTopNotInitFrame},
        {"topApplicationFrame", Pick::kTopApplicationFrame}};
    for (const auto& [frame_name, pick] : kFrames) {
      if (frame_name == name) return Step{pick, frames};
      names.push_back(frame_name);
    }
  }
  for (const Field& field : owner.fields) names.push_back(field.name);
  return absl::NotFoundError(
      fmt::format("{} has no field '{}'{}", owner.name, name, DidYouMean(name, names)));
}

StatusOr<BoundPath> BoundPath::Bind(const Type& event, const Path& path) {
  BoundPath bound;
  const Type* owner = &event;
  bool is_list = false;
  for (const std::string& name : path) {
    if (is_list) return UsageError("'{}' follows a list, which has no fields", name);
    ASSIGN_OR_RETURN(const Step step, BindStep(*owner, name));
    if (step.pick != Pick::kField) {
      bound.label_ = "Method";
    } else if (bound.steps_.empty() || bound.steps_.back().pick != Pick::kField) {
      bound.label_ = LabelOf(*owner, *step.field);
    } else {
      bound.label_ += " : " + LabelOf(*owner, *step.field);
    }
    bound.steps_.push_back(step);
    is_list = step.pick == Pick::kField && step.field->array;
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
    bound.steps_.push_back({Pick::kField, method});
  }
  bound.names_event_type_ = event.name.ends_with("jdk.ActiveSetting") && path == Path{"id"};
  if (bound.names_event_type_) bound.type_ = {Kind::kText};
  return bound;
}

Datum BoundPath::Follow(const Datum& from, const Step& step) {
  const Datum member = from.Member(*step.field);
  if (step.pick == Pick::kField) return member;
  for (Datum::Elements frames = member.elements(); frames.left() > 0;) {
    const Datum frame = frames.Next();
    if (step.pick == Pick::kTopFrame ||
        (step.pick == Pick::kTopNotInitFrame ? !IsConstructor(frame) : IsApplicationCode(frame))) {
      return frame;
    }
  }
  return {};
}

Datum BoundPath::Walk(const EventReader& event, size_t steps) const {
  Datum datum = event.Get(root());
  for (size_t i = 1; i < steps; ++i) datum = Follow(datum, steps_[i]);
  return datum;
}

std::optional<uint64_t> BoundPath::LastKey(const EventReader& event) const {
  size_t last = steps_.size() - 1;
  while (!steps_[last].field->pooled || steps_[last].field->array) --last;
  if (last == 0) return event.KeyOf(root());
  const Datum owner = Walk(event, last);
  return owner.is_null() ? std::nullopt : std::optional(owner.KeyOf(*steps_[last].field));
}

Value BoundPath::Read(const EventReader& event, Decoder& decoder, size_t max_frames) const {
  const Datum datum = Walk(event, steps_.size());
  if (!names_event_type_) return decoder.Decode(datum, *steps_.back().field, type_, max_frames);
  const Type* named = event.metadata().FindType(static_cast<uint64_t>(datum.Integer()));
  if (named == nullptr) return {};
  return Value::Text(named->label.empty() ? named->name : named->label);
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
