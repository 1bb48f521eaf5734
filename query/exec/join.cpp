#include "query/exec/join.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "base/lists.h"
#include "query/exec/finish.h"
#include "query/exec/partial.h"

namespace jfrview {
namespace {

constexpr size_t kMaxJoinedRows = 10'000'000;
constexpr uint32_t kNoRow = UINT32_MAX;

// A row of the join is one row number for each part.
class JoinedRow final : public Row {
 public:
  JoinedRow(const Plan& plan, std::span<const Table> parts) : plan_(plan), parts_(parts) {}

  Value Get(size_t slot) override {
    const Plan::Input& input = plan_.inputs[slot];
    const uint32_t row = numbers[input.part];
    return row == kNoRow ? Value() : parts_[input.part].rows[row][input.column];
  }

  // Its events are those of the first part that it has. The others add to what is known of them.
  Activity Events() const {
    Activity all;
    for (size_t part = 0; part < numbers.size(); ++part) {
      if (numbers[part] == kNoRow) continue;
      const Activity& one = parts_[part].activity[numbers[part]];
      all.Add({one.newest, all.events == 0 ? one.events : 0});
    }
    return all;
  }

  // Empty if one is null.
  std::vector<Value> Keys(const std::vector<Expression>& expressions) {
    std::vector<Value> keys;
    for (const Expression& expression : expressions) {
      if (keys.emplace_back(expression.Evaluate(*this)).is_null()) return {};
    }
    return keys;
  }

  std::vector<uint32_t> numbers;

 private:
  const Plan& plan_;
  std::span<const Table> parts_;
};

// `left` holds the rows of the parts before `index`, one after the other, as does the result.
StatusOr<std::vector<uint32_t>> JoinPart(const Plan& plan, std::span<const Table> parts,
                                         size_t index, const std::vector<uint32_t>& left,
                                         const Budget& budget) {
  const Plan::Part& part = plan.parts[index];
  const size_t width = parts.size();
  const auto right_rows = static_cast<uint32_t>(parts[index].shown);
  JoinedRow row(plan, parts);
  row.numbers.assign(width, kNoRow);
  absl::flat_hash_map<std::vector<Value>, std::vector<uint32_t>> by_key;
  for (uint32_t i = 0; i < right_rows && index > 0; ++i) {
    RETURN_IF_ERROR(budget.CheckSometimes(i));
    row.numbers[index] = i;
    if (std::vector<Value> keys = row.Keys(part.right_keys); !keys.empty())
      by_key[std::move(keys)].push_back(i);
  }

  std::vector<uint32_t> joined;
  std::vector<bool> matched(right_rows);
  const auto add = [&](uint32_t right) {
    row.numbers[index] = right;
    AddAll(joined, row.numbers);
    if (joined.size() / width <= kMaxJoinedRows)
      return budget.CheckSometimes(joined.size() / width);
    return UsageError(
        "the join has more than {} rows. Join on a more selective key, or group first",
        kMaxJoinedRows);
  };
  for (size_t at = 0; at < left.size(); at += width) {
    std::copy_n(&left[at], width, row.numbers.begin());
    const auto partners = by_key.find(row.Keys(part.left_keys));
    if (partners == by_key.end()) {
      if (part.join != JoinKind::kInner) RETURN_IF_ERROR(add(kNoRow));
      continue;
    }
    for (const uint32_t right : partners->second) {
      matched[right] = true;
      RETURN_IF_ERROR(add(right));
    }
  }
  row.numbers.assign(width, kNoRow);
  for (uint32_t i = 0; i < right_rows && (index == 0 || part.join == JoinKind::kFull); ++i) {
    if (!matched[i]) RETURN_IF_ERROR(add(i));
  }
  return joined;
}

}  // namespace

StatusOr<Table> RunOverParts(const Plan& plan, std::span<const Table> parts, const Budget& budget) {
  std::vector<uint32_t> joined;
  for (size_t index = 0; index < parts.size(); ++index) {
    ASSIGN_OR_RETURN(joined, JoinPart(plan, parts, index, joined, budget));
  }
  Partial partial(plan);
  std::vector<size_t> stored_rows;
  JoinedRow row(plan, parts);
  row.numbers.resize(parts.size());
  for (size_t i = 0; i < joined.size() / parts.size(); ++i) {
    RETURN_IF_ERROR(budget.Check());
    std::copy_n(&joined[i * parts.size()], parts.size(), row.numbers.begin());
    if (plan.filter && !plan.filter->Evaluate(row).is_true()) continue;
    if (plan.each_key) {
      partial.RowsFor(plan, row, stored_rows);
    } else {
      stored_rows = {partial.RowFor(plan, row)};
    }
    const Activity activity = row.Events();
    for (const size_t stored : stored_rows) {
      Accumulator* accumulator = partial.Touch(stored, activity);
      for (const Aggregate& aggregate : plan.aggregates)
        accumulator++->AddRow(aggregate, row, activity.newest);
    }
  }
  AddRowForNothing(plan, partial);
  ASSIGN_OR_RETURN(Table table, FinishTable(plan, partial, budget));
  table.newest.reset();
  for (const Table& part : parts) table.InheritFrom(part);
  return table;
}

}  // namespace jfrview
