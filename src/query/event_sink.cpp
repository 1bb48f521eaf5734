#include "query/event_sink.h"

namespace jfrview {
namespace {

constexpr int kRecentKeyBits = 10;
// Nearly every sample has a stack trace of its own, somewhere in megabytes of constants. Fetching
// a batch at once overlaps the cache misses, which otherwise take most of the time.
constexpr size_t kBatchSize = 32;

}  // namespace

EventSink::EventSink(const Plan& plan, const Type& type, Chunk& chunk, Decoder& decoder,
                     int64_t earliest, Partial& partial)
    : plan_(plan),
      chunk_(chunk),
      decoder_(decoder),
      partial_(partial),
      earliest_(earliest),
      event_(chunk, type) {
  for (const Plan::Input& input : plan.inputs) {
    std::optional<BoundPath>& path = paths_.emplace_back();
    if (!BoundPath::MayBind(type, input.path)) continue;
    StatusOr<BoundPath> bound = BoundPath::Bind(type, input.path);
    if (!bound.ok() || !bound->Fits(input.type)) continue;
    bound->Prepare(event_);
    path = *std::move(bound);
  }
  if (plan.grouped) ChooseGrouping();
}

void EventSink::ChooseGrouping() {
  const BoundPath* first = nullptr;
  bool one_path = true;
  bool one_field = true;
  for (const Expression& key : plan_.keys) {
    key.ForEachSlot([&](size_t slot) {
      const std::optional<BoundPath>& path = paths_[slot];
      if (!path || path->is_constant()) return;
      if (first == nullptr) first = &*path;
      one_path &= first == &*path;
      one_field &= path->is_from_root() && first->root() == path->root();
    });
  }
  one_group_ = first == nullptr;
  if (one_group_ || !one_field) return;
  if (!first->root()->pooled || first->root()->array) return;
  grouping_field_ = first->root();
  if (one_path) grouping_path_ = first;
  recent_keys_.resize(size_t{1} << kRecentKeyBits);
}

EventSink::KnownKey& EventSink::PlaceOf(uint64_t key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return recent_keys_[key * kGoldenRatio >> (64 - kRecentKeyBits)];
}

void EventSink::Add(ByteReader payload) {
  if (chunk_.is_overspent() || !event_.Load(payload)) return;
  if (earliest_ != INT64_MIN && event_.EndTime() < earliest_) return;
  const uint64_t key = grouping_field_ != nullptr ? event_.KeyOf(*grouping_field_) : 0;
  if (grouping_field_ == nullptr || (waiting_.empty() && PlaceOf(key).key == key)) {
    Process();
    return;
  }
  waiting_.push_back(payload);
  waiting_keys_.push_back(key);
  if (waiting_.size() == kBatchSize) Flush();
}

void EventSink::Flush() {
  if (waiting_.empty()) return;
  chunk_.pools().Prefetch(*grouping_field_->type, waiting_keys_);
  for (const ByteReader& payload : waiting_) {
    event_.Load(payload);
    Process();
  }
  waiting_.clear();
  waiting_keys_.clear();
}

void EventSink::Process() {
  if (plan_.filter && !plan_.filter->Evaluate(*this).is_true()) return;
  partial_.Accumulate(StoredRow(), *this, event_.EndTime());
}

size_t EventSink::StoredRow() {
  if (one_group_) {
    if (!only_row_) only_row_ = partial_.RowFor(*this);
    return *only_row_;
  }
  if (grouping_field_ == nullptr) return partial_.RowFor(*this);
  const uint64_t key = event_.KeyOf(*grouping_field_);
  KnownKey& known = PlaceOf(key);
  if (known.key == key && known.row != SIZE_MAX) return known.row;
  const std::optional<uint64_t> deciding =
      grouping_path_ != nullptr ? grouping_path_->LastKey(event_) : key;
  size_t row = 0;
  if (deciding) {
    const auto [entry, is_new] = row_by_key_.try_emplace(*deciding);
    if (is_new) entry->second = partial_.RowFor(*this);
    row = entry->second;
  } else {
    row = partial_.RowFor(*this);
  }
  known = {key, row};
  return row;
}

Value EventSink::Get(size_t slot) {
  const std::optional<BoundPath>& path = paths_[slot];
  if (!path) return {};
  const Plan::Input& input = plan_.inputs[slot];
  const Field* root = path->root();
  if (path->searches_frames() && root->pooled && !root->array) {
    const auto [entry, is_new] = found_frames_.try_emplace({slot, event_.KeyOf(*root)});
    if (is_new) entry->second = path->Read(event_, decoder_, input.max_frames);
    return entry->second;
  }
  Value value = path->Read(event_, decoder_, input.max_frames);
  // Comparing and matching it take time by its length, however often it was decoded.
  constexpr size_t kComparedPerUnit = 64;
  if (value.is_object()) chunk_.Spend(value.text().size() / kComparedPerUnit);
  if (input.type.kind == Kind::kMixed && path->type().kind == Kind::kBoolean) {
    return Value::Text(value.is_true() ? "true" : "false");
  }
  return value;
}

}  // namespace jfrview
