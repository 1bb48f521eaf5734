#include "query/tables/series_tables.h"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "base/lists.h"
#include "query/values/episodes.h"
#include "query/values/statistics.h"

namespace jfrview {
namespace {

// More would not be read, and each has a row for every second.
constexpr size_t kMostEpisodes = 100;

size_t ColumnNamed(const std::vector<Column>& columns, std::string_view name) {
  return std::ranges::find(columns, name, &Column::name) - columns.begin();
}

bool IsAmount(const Column& column) {
  return IsIn(std::array{Kind::kNull, Kind::kNumber, Kind::kDuration}, column.type.kind);
}

Value DifferenceOf(const Value& a, const Value& b) {
  if (a.is_null() || b.is_null()) return {};
  return a.is_integer() && b.is_integer()
             ? Value::Integer(SaturatingSubtract(a.integer(), b.integer()))
             : Value::Real(a.real() - b.real());
}

// Gives the type of the amounts.
StatusOr<ValueType> CheckSeries(const std::vector<Column>& input) {
  const size_t time = ColumnNamed(input, "time");
  const size_t amount = ColumnNamed(input, "amount");
  if (time == input.size() || !CommonType(input[time].type, {Kind::kTimestamp}))
    return UsageError("its query must have a column named time that is a time");
  if (amount == input.size() || !IsAmount(input[amount]))
    return UsageError("its query must have a column named amount that is a number or a duration");
  return input[amount].type;
}

Value AmountOfType(double amount, ValueType type) {
  return type.kind == Kind::kDuration || type.unit == Unit::kBytes
             ? Value::Integer(SaturatingCast(amount))
             : Value::Real(amount);
}

Value TimeOfSecond(int64_t second) {
  return Value::Integer(SaturatingMultiply(second, kNanosInSecond));
}

class EpisodeRows {
 public:
  EpisodeRows(const Table& input, const TableContext& context)
      : input_(input),
        context_(context),
        time_(ColumnNamed(input.columns, "time")),
        amount_(ColumnNamed(input.columns, "amount")),
        key_(ColumnNamed(input.columns, "key")),
        began_(ColumnNamed(input.columns, "began")),
        window_(context.durations.front() / kNanosInSecond) {}

  StatusOr<Table> Make(const Budget& budget) && {
    absl::flat_hash_map<Value, size_t> place_of_key;
    for (size_t row = 0; row < input_.rows.size(); ++row) {
      if (At(row, time_).is_null() || At(row, time_).integer() >= context_.end) continue;
      const auto [known, is_new] = place_of_key.try_emplace(At(row, key_), series_.size());
      (is_new ? series_.emplace_back() : series_[known->second]).push_back(row);
    }
    for (std::vector<size_t>& rows : series_) {
      RETURN_IF_ERROR(budget.Check());
      StableSortBy(rows, [this](size_t row) { return At(row, time_).integer(); });
      Search(rows);
    }
    StableSortBy<std::greater<>>(
        found_, [](const Found& one) { return std::pair(one.is_ongoing, one.height); });
    found_.resize(std::min(found_.size(), kMostEpisodes));
    StableSortBy(found_, [](const Found& one) { return one.episode.first; });
    Table table;
    table.InheritFrom(input_);
    for (const Found& found : found_) RETURN_IF_ERROR(AddRows(found, table, budget));
    table.shown = table.rows.size();
    return table;
  }

 private:
  struct Found {
    std::span<const size_t> rows;
    Episode episode;
    // In thresholds.
    double height = 0;
    bool is_ongoing = false;
  };

  Value At(size_t row, size_t column) const {
    return column < input_.columns.size() ? input_.rows[row][column] : Value();
  }
  int64_t SecondAt(size_t row) const { return SecondOf(At(row, time_).integer()); }

  void Search(std::span<const size_t> rows) {
    const size_t column = ColumnNamed(input_.columns, "threshold");
    std::vector<AmountInSecond> amounts;
    double threshold = 0;
    for (const size_t row : rows) {
      threshold = std::max(threshold, At(row, column).real());
      const double amount = At(row, amount_).real();
      // An infinite one would spoil all sums after it.
      if (amount <= 0 || amount > 1e30) continue;
      if (amounts.empty() || amounts.back().second != SecondAt(row))
        amounts.push_back({SecondAt(row)});
      amounts.back().amount += amount;
    }
    if (threshold <= 0) return;
    const std::vector<Episode> episodes = FindEpisodes(amounts, window_, threshold);
    for (const Episode& one : episodes) {
      found_.push_back({rows, one, one.peak / threshold,
                        &one == &episodes.back() && one.LastsTo(SecondOf(context_.end))});
    }
  }

  std::span<const size_t> From(std::span<const size_t> rows, int64_t second) const {
    return {
        std::ranges::lower_bound(rows, second, {}, [this](size_t row) { return SecondAt(row); }),
        rows.end()};
  }

  bool HasData(int64_t second) const {
    const int64_t time = TimeOfSecond(second).integer();
    const auto gap =
        std::ranges::upper_bound(context_.gaps, time, {}, [](auto one) { return one.second; });
    return second >= SecondOf(context_.start) && (gap == context_.gaps.end() || gap->first > time);
  }

  Status AddRows(const Found& found, Table& table, const Budget& budget) const {
    constexpr int64_t kOnset = 2;
    const Episode& episode = found.episode;
    const int64_t until = found.is_ongoing
                              ? context_.end
                              : std::min(context_.end, TimeOfSecond(episode.end).integer());
    int64_t first = episode.first;
    for (const size_t row : From(found.rows, first)) {
      if (SecondAt(row) >= episode.end) break;
      if (!At(row, began_).is_null()) first = std::min(first, SecondOf(At(row, began_).integer()));
    }
    const int64_t since = std::max(TimeOfSecond(first).integer(), context_.start);
    const int64_t before = context_.durations.size() > 1 ? context_.durations[1] : 0;
    int64_t second = std::max(first, episode.first - window_) - before / kNanosInSecond;
    std::span<const size_t> rows = From(found.rows, second);
    const auto add = [&](std::vector<Value> row, Activity activity) {
      row.insert(row.end(),
                 {Value::Integer(since), Value::Integer(until), Value::Boolean(found.is_ongoing),
                  Value::Integer(SaturatingSubtract(until, since)), Value::Boolean(second >= first),
                  AmountOfType(episode.peak, input_.columns[amount_].type)});
      table.rows.push_back(std::move(row));
      table.activity.push_back(activity);
    };
    for (; TimeOfSecond(second).integer() < until; ++second) {
      RETURN_IF_ERROR(budget.CheckSometimes(table.rows.size()));
      // They may have the beginning of the episode.
      if (second < first && second >= first - kOnset) {
        rows = From(rows, second + 1);
        continue;
      }
      if ((rows.empty() || SecondAt(rows.front()) != second) && HasData(second)) {
        std::vector<Value> empty(input_.columns.size());
        empty[time_] = TimeOfSecond(second);
        if (key_ < empty.size()) empty[key_] = At(found.rows.front(), key_);
        add(std::move(empty), {TimeOfSecond(second).integer(), 1});
      }
      for (; !rows.empty() && SecondAt(rows.front()) == second; rows = rows.subspan(1))
        add(input_.rows[rows.front()], input_.activity[rows.front()]);
    }
    return OkStatus();
  }

  const Table& input_;
  const TableContext& context_;
  // Past the last column if the input lacks it.
  const size_t time_;
  const size_t amount_;
  const size_t key_;
  const size_t began_;
  const int64_t window_;
  // The rows of each key.
  std::vector<std::vector<size_t>> series_;
  std::vector<Found> found_;
};

// A large heap is seldom collected, so a quarter of the time can be without a value.
std::optional<Rise> RiseOf(std::span<const TimedValue> series) {
  constexpr size_t kFewest = 4;
  constexpr size_t kFew = 12;
  if (series.size() < kFewest || series.size() > kFew) return FindRise(series);
  const double least = (series.back().value.real() - series.front().value.real()) / 40;
  const auto stalls = [&](const TimedValue& a, const TimedValue& b) {
    return b.value.real() - a.value.real() <= std::max(least, 0.0);
  };
  if (std::ranges::adjacent_find(series, stalls) != series.end()) return FindRise(series);
  return Rise{series.front().value, series.back().value, series.front().time};
}

// A leak that began late fills only the end of the series. That must also pass all earlier values,
// or each tooth of a saw would be one.
std::optional<Rise> LargestRise(std::span<const TimedValue> series) {
  constexpr int64_t kShortest = 6 * kNanosInSecond;
  std::optional<Rise> best = RiseOf(series);
  const auto size_of = [](const Rise& rise) { return rise.to.real() - rise.from.real(); };
  const int64_t end = series.back().time;
  for (int64_t length = Distance(end, series.front().time) / 3 * 2; length >= kShortest;
       length = length / 3 * 2) {
    const auto from = std::ranges::lower_bound(series, end - length, {}, &TimedValue::time);
    const std::optional<Rise> rise = RiseOf({from, series.end()});
    if (rise && (!best || size_of(*rise) > size_of(*best)) &&
        std::all_of(series.begin(), from,
                    [&](const TimedValue& one) { return Compare(one.value, rise->to) < 0; }))
      best = rise;
  }
  return best;
}

}  // namespace

StatusOr<std::vector<Column>> EpisodeColumns(const std::vector<Column>& input) {
  ASSIGN_OR_RETURN(const ValueType amount, CheckSeries(input));
  const size_t threshold = ColumnNamed(input, "threshold");
  if (threshold == input.size() || !CommonType(amount, input[threshold].type))
    return UsageError("its query must have a column named threshold, of the same kind as amount");
  if (const size_t began = ColumnNamed(input, "began");
      began < input.size() && !CommonType(input[began].type, {Kind::kTimestamp}))
    return UsageError("the column began of its query must be a time");
  std::vector<Column> columns = input;
  for (const Column& added : std::vector<Column>{{"since", "Since", {Kind::kTimestamp}},
                                                 {"until", "Until", {Kind::kTimestamp}},
                                                 {"ongoing", "Ongoing", {Kind::kBoolean}},
                                                 {"length", "Length", {Kind::kDuration}},
                                                 {"during", "During", {Kind::kBoolean}},
                                                 {"peak", "Peak", amount}}) {
    if (ColumnNamed(input, added.name) < input.size())
      return UsageError("it adds a column named {}, so its query cannot have one", added.name);
    columns.push_back(added);
  }
  return columns;
}

Status ConvertEpisodes(Table& table, const TableContext& context, const Budget& budget) {
  ASSIGN_OR_RETURN(table, EpisodeRows(table, context).Make(budget));
  return OkStatus();
}

StatusOr<std::vector<Column>> RiseColumns(const std::vector<Column>& input) {
  ASSIGN_OR_RETURN(const ValueType amount, CheckSeries(input));
  return std::vector<Column>{{"since", "Since", {Kind::kTimestamp}},
                             {"length", "Length", {Kind::kDuration}},
                             {"lowest", "Lowest", amount},
                             {"rise", "Rise", amount},
                             {"latest", "Latest", amount}};
}

Status ConvertRises(Table& table, const TableContext& /*context*/, const Budget& /*budget*/) {
  const size_t time = ColumnNamed(table.columns, "time");
  const size_t amount = ColumnNamed(table.columns, "amount");
  std::vector<TimedValue> series;
  for (const std::vector<Value>& row : table.rows) {
    if (!row[time].is_null() && !row[amount].is_null())
      series.push_back({row[time].integer(), row[amount]});
  }
  StableSortBy(series, [](const TimedValue& one) { return one.time; });
  table.rows.clear();
  table.activity.clear();
  if (const std::optional<Rise> rise = series.empty() ? std::nullopt : LargestRise(series)) {
    const TimedValue& last = series.back();
    table.rows.push_back({Value::Integer(rise->start),
                          Value::Integer(Distance(last.time, rise->start)), rise->from,
                          DifferenceOf(rise->to, rise->from), last.value});
    table.activity.push_back({last.time, 1});
  }
  table.shown = table.rows.size();
  return OkStatus();
}

StatusOr<std::vector<Column>> ChangeColumns(const std::vector<Column>& input) {
  if (ColumnNamed(input, "time") != 0 || !CommonType(input.front().type, {Kind::kTimestamp}) ||
      ColumnNamed(input, "began") < input.size() ||
      !std::all_of(input.begin() + 1, input.end(), IsAmount))
    return UsageError(
        "its query must give a time, named time, and then only numbers and durations");
  std::vector<Column> columns = input;
  columns.push_back({"began", "Began", {Kind::kTimestamp}});
  return columns;
}

Status ConvertChanges(Table& table, const TableContext& /*context*/, const Budget& budget) {
  if (table.rows.empty()) return OkStatus();
  for (size_t i = table.rows.size() - 1; i > 0; --i) {
    RETURN_IF_ERROR(budget.CheckSometimes(i));
    std::vector<Value>& row = table.rows[i];
    const std::vector<Value>& before = table.rows[i - 1];
    for (size_t column = 1; column < row.size(); ++column)
      row[column] = DifferenceOf(row[column], before[column]);
    row.push_back(before.front());
  }
  table.rows.erase(table.rows.begin());
  table.activity.erase(table.activity.begin());
  table.shown = table.rows.size();
  return OkStatus();
}

}  // namespace jfrview
