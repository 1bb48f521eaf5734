#include "query/exec/event_row.h"

namespace jfrview {

EventRow::EventRow(const Plan& plan, EventReader& event, Decoder& decoder)
    : plan_(plan), event_(event), decoder_(decoder) {
  for (const Plan::Input& input : plan.inputs) {
    std::optional<BoundPath>& path = paths_.emplace_back();
    if (!BoundPath::MayBind(event.type(), input.path)) continue;
    StatusOr<BoundPath> bound = BoundPath::Bind(event.type(), input.path);
    if (!bound.ok() || !bound->Fits(input.type)) continue;
    bound->Prepare(event_);
    path = *std::move(bound);
  }
}

Value EventRow::Get(size_t slot) {
  const std::optional<BoundPath>& path = paths_[slot];
  if (!path) return {};
  if (path->is_plain_integer()) return path->ReadInteger(event_);
  const Plan::Input& input = plan_.inputs[slot];
  Value value = path->Read(event_, decoder_, input.max_frames);
  // Comparing and matching it take time by its length, however often it was decoded.
  constexpr size_t kComparedPerUnit = 64;
  event_.chunk().Spend(value.text().size() / kComparedPerUnit);
  if (input.type.kind == Kind::kMixed && path->type().kind == Kind::kBoolean) {
    return Value::Text(value.is_true() ? "true" : "false");
  }
  return value;
}

}  // namespace jfrview
