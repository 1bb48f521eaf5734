#include "query/exec/join.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "query/exec/group_keys.h"
#include "query/exec/partial.h"
#include "query/vector/compile.h"

namespace jfrview {
namespace {

constexpr size_t kMaxJoinedRows = 10'000'000;
constexpr uint32_t kNoRow = UINT32_MAX;

// A row of the join is one row number for each part.
class JoinedRows final : public RowSource {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the arrays are written before use.
  JoinedRows(const Plan& plan, std::span<const Table> parts) : plan_(plan), parts_(parts) {
    times = times_.data();
    places = places_.data();
    events = events_.data();
  }

  std::optional<Value> ConstantOf(size_t /*slot*/) override { return std::nullopt; }

  std::unique_ptr<Node> ReaderOf(size_t slot) override {
    const Plan::Input& input = plan_.inputs[slot];
    return BorrowingNode([this, &input](size_t row) -> const Value& {
      const uint32_t number = batch_[row * parts_.size() + input.part];
      return number == kNoRow ? nothing_ : parts_[input.part].rows[number][input.column];
    });
  }

  // `numbers` has the rows one after the other. Calls visit(place of the first, rows).
  template <typename Visit>
  Status ForEachBatch(std::span<const uint32_t> numbers, const Budget& budget, const Visit& visit) {
    const size_t size = numbers.size() / parts_.size();
    for (size_t first = 0; first < size; first += kBatchRows) {
      RETURN_IF_ERROR(budget.Check());
      batch_ = &numbers[first * parts_.size()];
      visit(first, FirstRows(std::min(kBatchRows, size - first)));
    }
    return OkStatus();
  }

  // A row's events are those of the first part that it has. The others add to what is known of
  // them.
  void Stamp(size_t first, Rows rows) {
    for (const uint16_t row : rows) {
      Activity all;
      for (size_t part = 0; part < parts_.size(); ++part) {
        const uint32_t number = batch_[row * parts_.size() + part];
        if (number == kNoRow) continue;
        const Activity& one = parts_[part].activity[number];
        all.Add({one.newest, all.events == 0 ? one.events : 0});
      }
      times_[row] = all.newest;
      events_[row] = all.events;
      places_[row] = first + row;
    }
  }

 private:
  const Plan& plan_;
  std::span<const Table> parts_;
  const Value nothing_;
  const uint32_t* batch_ = nullptr;
  std::array<int64_t, kBatchRows> times_;
  std::array<uint64_t, kBatchRows> places_;
  std::array<int64_t, kBatchRows> events_;
};

class Joiner {
 public:
  Joiner(const Plan& plan, std::span<const Table> parts, JoinedRows& source, const Budget& budget)
      : plan_(plan), parts_(parts), source_(source), budget_(budget), width_(parts.size()) {}

  StatusOr<std::vector<uint32_t>> Run() {
    std::vector<uint32_t> joined = RowsOf(0);
    for (size_t index = 1; index < width_; ++index) {
      ASSIGN_OR_RETURN(joined, Join(joined, index));
    }
    return joined;
  }

 private:
  std::vector<uint32_t> RowsOf(size_t index) const {
    std::vector<uint32_t> numbers(parts_[index].shown * width_, kNoRow);
    for (size_t row = 0; row < parts_[index].shown; ++row) numbers[row * width_ + index] = row;
    return numbers;
  }

  // kNoRow where a key is null.
  StatusOr<std::vector<uint32_t>> GroupsOf(std::span<const uint32_t> numbers,
                                           std::span<const Expression> expressions,
                                           GroupKeys& keys) {
    std::vector<KeyReader> readers;
    readers.reserve(expressions.size());
    for (size_t key = 0; key < expressions.size(); ++key)
      readers.emplace_back(Compile(expressions[key], source_), keys.CodesOfKey(key));
    std::vector<uint32_t> groups(numbers.size() / width_);
    RETURN_IF_ERROR(source_.ForEachBatch(numbers, budget_, [&](size_t first, Rows rows) {
      std::array<uint32_t, kBatchRows> codes;
      std::array<bool, kBatchRows> has_null{};
      for (size_t key = 0; key < readers.size(); ++key) {
        readers[key].Read(rows, codes.data());
        keys.Refine(key, codes.data(), {&groups[first], rows.size()});
        for (const uint16_t row : rows)
          has_null[row] |= keys.CodesOfKey(key).values()[codes[row]].is_null();
      }
      for (const uint16_t row : rows) {
        if (has_null[row]) groups[first + row] = kNoRow;
      }
    }));
    return groups;
  }

  StatusOr<std::vector<uint32_t>> Join(std::span<const uint32_t> left, size_t index) {
    const Plan::Part& part = plan_.parts[index];
    const std::vector<uint32_t> right = RowsOf(index);
    GroupKeys keys(part.right_keys.size());
    ASSIGN_OR_RETURN(const std::vector<uint32_t> of_right, GroupsOf(right, part.right_keys, keys));
    ASSIGN_OR_RETURN(const std::vector<uint32_t> of_left, GroupsOf(left, part.left_keys, keys));
    // The right rows of each group, as a chain in their order.
    std::vector<uint32_t> first_of(keys.size(), kNoRow);
    std::vector<uint32_t> next(of_right.size(), kNoRow);
    for (size_t row = of_right.size(); row-- > 0;) {
      if (of_right[row] != kNoRow) next[row] = std::exchange(first_of[of_right[row]], row);
    }

    std::vector<uint32_t> joined;
    std::vector<bool> matched(of_right.size());
    const auto add = [&](const uint32_t* numbers, uint32_t partner) {
      joined.insert(joined.end(), numbers, numbers + width_);
      joined[joined.size() - width_ + index] = partner;
      if (joined.size() / width_ <= kMaxJoinedRows)
        return budget_.CheckSometimes(joined.size() / width_);
      return UsageError(
          "the join has more than {} rows. Join on a more selective key, or group first",
          kMaxJoinedRows);
    };
    for (size_t row = 0; row < of_left.size(); ++row) {
      uint32_t partner = of_left[row] != kNoRow ? first_of[of_left[row]] : kNoRow;
      if (partner == kNoRow && part.join != JoinKind::kInner)
        RETURN_IF_ERROR(add(&left[row * width_], kNoRow));
      for (; partner != kNoRow; partner = next[partner]) {
        matched[partner] = true;
        RETURN_IF_ERROR(add(&left[row * width_], partner));
      }
    }
    for (size_t row = 0; part.join == JoinKind::kFull && row < matched.size(); ++row) {
      if (!matched[row]) RETURN_IF_ERROR(add(&right[row * width_], row));
    }
    return joined;
  }

  const Plan& plan_;
  std::span<const Table> parts_;
  JoinedRows& source_;
  const Budget& budget_;
  const size_t width_;
};

}  // namespace

StatusOr<Table> RunOverParts(const Plan& plan, std::span<const Table> parts, const Budget& budget) {
  const auto source = std::make_unique<JoinedRows>(plan, parts);
  ASSIGN_OR_RETURN(const std::vector<uint32_t> joined, Joiner(plan, parts, *source, budget).Run());
  const std::unique_ptr<Partial> partial = Partial::For(plan);
  if (const std::unique_ptr<Sink> sink = joined.empty() ? nullptr : partial->Connect(*source)) {
    RETURN_IF_ERROR(source->ForEachBatch(joined, budget, [&](size_t first, Rows rows) {
      source->Stamp(first, rows);
      sink->Add(rows);
    }));
  }
  RETURN_IF_ERROR(partial->Close());
  ASSIGN_OR_RETURN(Table table, partial->Finish(plan, budget));
  table.newest.reset();
  for (const Table& part : parts) table.InheritFrom(part);
  return table;
}

}  // namespace jfrview
