#include "query/waits/thread_rows.h"

#include "base/wildcard.h"
#include "query/threads/pool_name.h"

namespace jfrview {

Value PoolValue(const ThreadSpan& span) {
  // A virtual thread has no name unless it is given one.
  if (span.is_virtual && span.thread.text().starts_with('#')) return Value::Text("(virtual)");
  return Value::TextOrNull(PoolOf(span.thread.text()));
}

bool IsSelected(const ThreadSpan& span, const ThreadData& data) {
  const std::string& pattern = data.decoding.stack_pattern;
  const auto is_named = [&](const Value& thread) {
    return !thread.is_null() && MatchesGlob(thread.text(), data.thread_pattern);
  };
  const auto matches = [&](const Value& method) { return MatchesMethod(method, pattern); };
  return (data.thread_pattern.empty() || is_named(span.thread) || is_named(span.carried)) &&
         (pattern.empty() || std::ranges::any_of(span.stack.items(), matches));
}

std::vector<Value> CommonValues(const ThreadSpan& span, const Place& place, int64_t time,
                                UsedColumns used) {
  std::vector<Value> row(kThreadColumns);
  const auto set = [&](ThreadColumn column, const auto& value) {
    if (used[static_cast<size_t>(column)]) row[static_cast<size_t>(column)] = value();
  };
  // Text can be in place of any of these in a file that is not the JVM's.
  const auto text = [](const Value& value) { return Value::TextOrNull(value.text()); };
  using enum ThreadColumn;
  set(kTime, [&] { return Value::Integer(time); });
  set(kJvm, [&] { return Value::Integer(span.jvm); });
  set(kThread, [&] { return span.thread; });
  set(kPool, [&] { return PoolValue(span); });
  set(kState, [&] { return Value::Text(NameOf(place.state)); });
  set(kWaitingFor, [&] { return place.WaitingFor(span); });
  set(kSite, [&] { return place.site; });
  set(kEntry, [&] { return place.entry; });
  set(kPath, [&] { return place.path; });
  set(kCall, [&] { return place.call; });
  set(kStack, [&] { return place.stack; });
  set(kTruncated, [&] { return Value::Boolean(span.is_truncated); });
  // By its name alone, so that a wait is in one row before and after it has ended.
  set(kClass, [&] {
    return span.blocker.text().empty()
               ? Value()
               : Value::Named({span.blocker.text()}, {span.blocker.brief()}, {}, {});
  });
  set(kHost, [&] { return text(span.address); });
  set(kPort, [&] { return span.address.is_null() ? Value() : Value::Integer(span.port); });
  set(kFile, [&] { return text(span.file); });
  return row;
}

TimeSums::Sums* TimeSums::Add(const ThreadSpan& span, const Place& place) {
  const int64_t from = std::max(span.from, data_.window.start);
  const int64_t to = std::min(span.to, data_.window.end);
  // One that ends just at the start counts in this window, with no time.
  if (from > to || from == data_.window.end) return nullptr;
  std::optional<std::pair<int64_t, size_t>>& recent = recent_.Of(span, place);
  if (!recent && !IsSelected(span, data_)) return nullptr;
  const bool has_steps = used_[static_cast<size_t>(ThreadColumn::kTime)];
  for (int64_t at = from;;) {
    const int64_t step = SaturatingSubtract(at, (at % data_.step + data_.step) % data_.step);
    const int64_t next = has_steps ? std::min(to, SaturatingAdd(step, data_.step)) : to;
    if (!recent || (has_steps && recent->first != step)) {
      const auto [known, is_new] =
          places_.try_emplace(CommonValues(span, place, step, used_), sums_.size());
      if (is_new) sums_.emplace_back();
      recent.emplace(step, known->second);
    }
    Sums& sums = sums_[recent->second];
    sums.duration =
        SaturatingAdd(sums.duration, SaturatingMultiply(Distance(next, at), span.weight));
    // For the noise of a comparison, it is an event in each step, whether or not those are rows.
    sums.activity.Add({next, 1 + std::max<int64_t>(Distance(next, step) - 1, 0) / data_.step});
    if (next >= to || next <= at) return &sums;
    at = next;
  }
}

Table TimeSums::ToTable(bool has_waits) && {
  Table table{.rows = std::vector<std::vector<Value>>(sums_.size()), .shown = sums_.size()};
  for (auto at = places_.begin(); at != places_.end();) {
    auto node = places_.extract(at++);
    table.rows[node.mapped()] = std::move(node.key());
  }
  for (size_t i = 0; i < sums_.size(); ++i) {
    const Sums& sums = sums_[i];
    table.rows[i].push_back(Value::Integer(sums.duration));
    // Of a wait that only one round has seen, the length is unknown.
    if (has_waits) {
      table.rows[i].insert(table.rows[i].end(),
                           {Value::Integer(sums.waits), Value::Integer(sums.waiting),
                            sums.longest != 0 ? Value::Integer(sums.longest) : Value()});
    }
    table.activity.push_back(sums.activity);
    table.newest = std::max(table.newest, std::optional(sums.activity.newest));
  }
  return table;
}

}  // namespace jfrview
