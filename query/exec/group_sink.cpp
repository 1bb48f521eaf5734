#include "query/exec/group_sink.h"

#include <algorithm>
#include <bit>

namespace jfrview {
namespace {

// An integer that sorts as the number does.
int64_t RankOfNumber(double number) {
  const auto bits = std::bit_cast<int64_t>(number);
  return bits < 0 ? INT64_MIN - bits : bits;
}

bool ChoosesOne(const Aggregate& aggregate) {
  return !aggregate.distinct && (aggregate.function == Aggregate::Function::kFirst ||
                                 aggregate.function == Aggregate::Function::kLast);
}

}  // namespace

GroupSink::GroupSink(GroupTable& table, Filter filter, RowSource& source)
    : table_(table), plan_(table.plan_), source_(source), filter_(std::move(filter)) {
  keys_.reserve(plan_.keys.size());
  for (size_t i = 0; i < plan_.keys.size(); ++i) {
    const bool is_each = i == plan_.each_key;
    const Expression key = Fold(is_each ? plan_.keys[i].arguments[0] : plan_.keys[i], source);
    is_one_group_ &= key.is_constant() && !is_each;
    if (is_each) each_ = Compile(key, source);
    keys_.emplace_back(is_each ? nullptr : Compile(key, source), table.keys_.CodesOfKey(i));
  }
  for (size_t i = 0; i < plan_.aggregates.size(); ++i) {
    if (table.states_[i] == nullptr) continue;
    const Aggregate& aggregate = plan_.aggregates[i];
    const Expression argument = Fold(aggregate.argument, source);
    if (argument.is_constant() && argument.constant.is_null() && !aggregate.order) continue;
    Filter own(aggregate.filter, source);
    if (own.passes_none()) continue;
    feeds_.push_back({aggregate, *table.states_[i], std::move(own), Compile(argument, source),
                      aggregate.order ? Compile(*aggregate.order, source) : nullptr});
  }
}

void GroupSink::Add(Rows rows) {
  rows = filter_.Select(rows);
  if (rows.empty()) return;
  if (each_ != nullptr) return AddEach(rows);
  Accumulate(rows, nullptr);
}

// A row comes once for each distinct item of its list.
void GroupSink::AddEach(Rows rows) {
  ValueCodes& known = table_.keys_.CodesOfKey(plan_.each_key.value_or(0));
  const Vector lists = each_->Evaluate(rows);
  std::array<uint16_t, kBatchRows> repeated;
  std::array<uint32_t, kBatchRows> codes;
  size_t count = 0;
  const Value nothing;
  Value scratch;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Items items = lists.At(i, scratch).items();
    // One deep stack trace can stand in any number of events.
    if (!source_.Spend(items.size())) break;
    ++lists_;
    for (size_t item = 0; item < std::max<size_t>(items.size(), 1); ++item) {
      const uint32_t code = known.CodeOf(items.empty() ? nothing : items[item]);
      if (code >= last_list_.size()) last_list_.resize(2 * known.values().size());
      if (std::exchange(last_list_[code], lists_) == lists_) continue;
      repeated[count] = rows[i];
      codes[count] = code;
      if (++count == kBatchRows)
        Accumulate({repeated.data(), std::exchange(count, 0)}, codes.data());
    }
  }
  if (count != 0) Accumulate({repeated.data(), count}, codes.data());
}

void GroupSink::Accumulate(Rows rows, const uint32_t* each_codes) {
  std::array<uint32_t, kBatchRows> groups;
  std::array<uint32_t, kBatchRows> codes;
  const Rows placed = is_one_group_ ? rows.first(1) : rows;
  groups[0] = 0;
  for (size_t key = 0; key < keys_.size(); ++key) {
    const bool is_each = key == plan_.each_key;
    if (!is_each) keys_[key].Read(placed, key == 0 ? groups.data() : codes.data());
    if (is_each || key != 0)
      table_.keys_.Refine(key, is_each ? each_codes : codes.data(), {groups.data(), placed.size()});
  }
  if (is_one_group_) std::fill_n(groups.begin(), rows.size(), groups[0]);
  table_.Grow();
  Touch(rows, groups.data());
  for (Feed& feed : feeds_) FeedRows(feed, rows, groups.data());
}

void GroupSink::Touch(Rows rows, const uint32_t* groups) {
  constexpr size_t kFewGroups = 8;
  Activity* const activity = table_.activity_.data();
  const int64_t* const times = source_.times;
  if (source_.events != nullptr) {
    for (size_t i = 0; i < rows.size(); ++i)
      activity[groups[i]].Add({times[rows[i]], source_.events[rows[i]]});
  } else if (is_one_group_) {
    int64_t newest = INT64_MIN;
    for (const uint16_t row : rows) newest = std::max(newest, times[row]);
    activity[groups[0]].Add({newest, std::ssize(rows)});
  } else if (const size_t count = table_.activity_.size();
             count <= kFewGroups && rows.size() > 128) {
    // Among few groups, each row would wait for the one before to be counted.
    Activity lanes[kFewGroups][4];
    for (size_t i = 0; i < rows.size(); ++i) {
      Activity& lane = lanes[groups[i]][i % 4];
      lane.newest = std::max(lane.newest, times[rows[i]]);
      ++lane.events;
    }
    for (size_t group = 0; group < count; ++group) {
      for (const Activity& lane : lanes[group]) activity[group].Add(lane);
    }
  } else {
    for (size_t i = 0; i < rows.size(); ++i) {
      Activity& group = activity[groups[i]];
      group.newest = std::max(group.newest, times[rows[i]]);
      ++group.events;
    }
  }
}

void GroupSink::FeedRows(Feed& feed, Rows rows, const uint32_t* groups) {
  const Rows passed = feed.filter.Select(rows);
  if (passed.empty()) return;
  if (passed.size() == rows.size() && !States::NeedStamps(feed.aggregate))
    return feed.states.Add({groups, rows.size()}, feed.argument->Evaluate(rows), nullptr);
  Placed placed;
  placed.size = 0;
  for (size_t i = 0; placed.size < passed.size(); ++i) {
    if (rows[i] == passed[placed.size])
      placed.Push(rows[i], groups[i], {source_.times[rows[i]], source_.places[rows[i]]});
  }
  if (feed.order != nullptr) StampByOrder(feed, placed);
  if (placed.size == 0) return;
  if (ChoosesOne(feed.aggregate)) return FeedChosen(feed, placed);
  feed.states.Add(placed.groups(), feed.argument->Evaluate(placed.rows()), placed.stamp.data());
}

// MAX_BY is a LAST that goes by its second argument in place of the time.
void GroupSink::StampByOrder(Feed& feed, Placed& placed) {
  const Vector orders = feed.order->Evaluate(placed.rows());
  const bool is_number = feed.aggregate.order->type.kind == Kind::kNumber;
  const size_t count = std::exchange(placed.size, 0);
  Value scratch;
  for (size_t i = 0; i < count; ++i) {
    const Value& order = orders.At(i, scratch);
    if (order.is_null()) continue;
    placed.Push(placed.row[i], placed.group[i],
                {is_number ? RankOfNumber(order.real()) : order.integer(), placed.stamp[i].place});
  }
}

// It decodes only the best row of each group, and the others only if that has a null.
void GroupSink::FeedChosen(Feed& feed, const Placed& placed) {
  const bool is_last = feed.aggregate.function == Aggregate::Function::kLast;
  best_.resize(table_.activity_.size());
  for (size_t i = 0; i < placed.size; ++i) {
    uint16_t& best = best_[placed.group[i]];
    if (best == 0 || (placed.stamp[i] > placed.stamp[best - 1]) == is_last) best = i + 1;
  }
  Placed wanted;
  const auto add = [&](const auto& is_candidate) {
    wanted.size = 0;
    for (size_t i = 0; i < placed.size; ++i) {
      if (is_candidate(i) && feed.states.Wants(placed.group[i], placed.stamp[i]))
        wanted.Push(placed.row[i], placed.group[i], placed.stamp[i]);
    }
    if (wanted.size == 0) return Vector();
    const Vector values = feed.argument->Evaluate(wanted.rows());
    feed.states.Add(wanted.groups(), values, wanted.stamp.data());
    return values;
  };
  const Vector values = add([&](size_t i) { return best_[placed.group[i]] == i + 1; });
  bool has_null = false;
  Value scratch;
  for (size_t i = 0; i < wanted.size; ++i) has_null |= values.At(i, scratch).is_null();
  if (has_null && feed.order == nullptr)
    add([&](size_t i) { return best_[placed.group[i]] != i + 1; });
  for (const uint32_t group : placed.groups()) best_[group] = 0;
}

}  // namespace jfrview
