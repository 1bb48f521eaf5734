#include "library/chunk_events.h"

#include <absl/strings/str_split.h>

namespace jfrview::jfr {
namespace internal {

StatusOr<BoundPath> BindPath(const Type& type, std::string_view path) {
  // A field has the type that Recording::types gives it, even where SQL shows a label for it.
  const auto bind = type.FindField(path) != nullptr ? BoundPath::BindStored : BoundPath::Bind;
  StatusOr<BoundPath> bound = bind(type, absl::StrSplit(path, '.'));
  if (!bound.ok()) return UsageError("{}", bound.status().message());
  if (bound->needs_stack_pattern()) return UsageError("'{}' is only for views and queries", path);
  return bound;
}

ChunkEvents::PerType& ChunkEvents::current() {
  std::unique_ptr<PerType>& known = types_[cursor_.event().type().index];
  if (known == nullptr) known = std::make_unique<PerType>();
  return *known;
}

const EventType& ChunkEvents::type() {
  std::optional<EventType>& known = current().type;
  return known ? *known : known.emplace(EventTypeOf(cursor_.event().type()));
}

// How often to read is the caller's choice, so the chunk's allowance holds for each value alone.
const Value* ChunkEvents::ReadWithinLimit(const BoundPath& path, Value& slot) {
  const uint64_t before = chunk_.spent();
  const Value* value = values_.Read(path, cursor_.event(), slot);
  const bool is_whole = !chunk_.is_overspent();
  chunk_.Allow(chunk_.spent() - before);
  if (is_whole) return value;
  constexpr std::string_view kLoss = "a value is too large to decode, so it is read as null";
  std::vector<std::string>& losses = chunk_.damage().losses;
  if (losses.empty() || losses.back() != kLoss) losses.emplace_back(kLoss);
  return nullptr;
}

StatusOr<Value> ChunkEvents::Get(std::string_view path) {
  const auto [entry, is_new] = current().by_text.try_emplace(path);
  if (is_new) entry->second = BindPath(cursor_.event().type(), path);
  RETURN_IF_ERROR(entry->second.status());
  Value slot;
  const Value* value = ReadWithinLimit(*entry->second, slot);
  return value != nullptr ? *value : Value();
}

const Value* ChunkEvents::Read(const std::shared_ptr<const PathName>& path) {
  const auto [entry, is_new] = current().by_name.try_emplace(path.get());
  Binding& binding = entry->second;
  if (is_new) {
    binding.name = path;
    if (StatusOr<BoundPath> bound = BindPath(cursor_.event().type(), path->text); bound.ok())
      binding.path = *std::move(bound);
  }
  return binding.path ? ReadWithinLimit(*binding.path, binding.slot) : nullptr;
}

}  // namespace internal

const EventType& Event::type() const { return chunk_.type(); }

Time Event::start() const {
  const EventReader& event = chunk_.cursor().event();
  return Time(Duration(event.chunk().location().TimeOf(event.StartTicks())));
}

Time Event::end() const { return Time(Duration(chunk_.cursor().event().EndTime())); }

Duration Event::duration() const {
  const EventReader& event = chunk_.cursor().event();
  return Duration(
      event.chunk().location().NanosOf(SaturatingSubtract(event.EndTicks(), event.StartTicks())));
}

Result<Value> Event::Get(std::string_view path) const {
  return internal::ResultOf(chunk_.Get(path));
}

const Value* Event::Read(const std::shared_ptr<const internal::PathName>& path) const {
  return chunk_.Read(path);
}

}  // namespace jfrview::jfr
