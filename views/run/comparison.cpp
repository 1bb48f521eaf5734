#include "views/run/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "base/saturating.h"
#include "query/values/java_names.h"
#include "views/result/observation.h"

namespace jfrview {
namespace {

using Role = Column::Role;

bool IsQuantity(const Column& column) {
  return column.type.kind == Kind::kDuration || column.type.kind == Kind::kNumber;
}

ValueType TypeCompared(const Column& column) {
  if (column.role != Role::kAmount || column.type.unit != Unit::kBytes) return column.type;
  return {Kind::kNumber, Unit::kBytesPerSecond};
}

Value QuantityOf(double number, ValueType type) {
  const bool is_whole = type.kind == Kind::kDuration || type.unit == Unit::kBytesPerSecond ||
                        type.unit == Unit::kBytes;
  return is_whole ? Value::Integer(SaturatingCast(std::round(number))) : Value::Real(number);
}

Value Difference(const Value& before, const Value& after, ValueType type) {
  if (before.is_null() || after.is_null() || before.is_object() || after.is_object()) return {};
  if (type.kind != Kind::kNumber && type.kind != Kind::kDuration) return {};
  if (type.kind == Kind::kDuration &&
      (before.integer() == kIndefinite || after.integer() == kIndefinite))
    return {};
  if (before.is_integer() && after.is_integer())
    return Value::Integer(SaturatingSubtract(after.integer(), before.integer()));
  return Value::Real(after.real() - before.real());
}

bool IsResult(const Column& column, Role role) {
  return column.role == role && column.type.kind != Kind::kTimestamp &&
         column.type.unit != Unit::kAddress;
}

// What a view is about: the amount that it is sorted by, or any amount, or else any other result.
std::optional<size_t> MeasureOf(const Table& table) {
  std::vector<size_t> order(table.columns.size());
  std::iota(order.begin(), order.end(), 0);
  if (table.sorted_by) order.insert(order.begin(), *table.sorted_by);
  for (const Role role : {Role::kAmount, Role::kLevel}) {
    for (const size_t i : order) {
      if (IsResult(table.columns[i], role)) return i;
    }
  }
  return std::nullopt;
}

void AddUnderFreeName(Column column, std::vector<Column>& columns) {
  while (std::ranges::count(columns, column.name, &Column::name) != 0) column.name += '_';
  columns.push_back(std::move(column));
}

class Comparer {
 public:
  Comparer(const ComparedSide& before, const ComparedSide& after, const Budget& budget)
      : sides_{before, after},
        model_(after.sheet.empty() ? before.sheet : after.sheet),
        columns_(model_.table.columns),
        budget_(budget) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].role == Role::kKey) keys_.push_back(i);
    }
  }

  StatusOr<Sheet> Run(size_t limit) {
    const std::optional<size_t> measure = MeasureOf(model_.table);
    // The numbers of collections stand for times too.
    const auto is_time = [&](size_t i) {
      return columns_[i].type.kind == Kind::kTimestamp || columns_[i].name == "gcId";
    };
    const bool lacks_keys =
        keys_.empty() && (model_.table.shown > 1 || sides_[0].sheet.table.shown > 1);
    if (!measure || lacks_keys || std::any_of(keys_.begin(), keys_.end(), is_time))
      return UsageError(
          "{} cannot be compared: compare needs a view with totals, such as counts or sums, that "
          "are not grouped by time",
          model_.name);
    const auto alike = [](const Column& a, const Column& b) {
      return a.name == b.name && CommonType(a.type, b.type).has_value();
    };
    for (const ComparedSide& side : sides_) {
      if (!side.sheet.empty() && !std::ranges::equal(side.sheet.table.columns, columns_, alike))
        return DataError("{} cannot be compared, because it has different columns before and after",
                         model_.name);
    }
    ASSIGN_OR_RETURN(Sheet sheet, keys_.empty() ? WholeRows() : RowByRow(*measure, limit));
    sheet.query_text = model_.query_text;
    sheet.table.experimental = model_.table.experimental;
    return sheet;
  }

 private:
  struct Pair {
    std::vector<Value> keys;
    Value values[2];
    Observation seen[2];
  };

  // A view of one row gives three, each with all its columns.
  Sheet WholeRows() const {
    std::vector<Column> columns = {{"side", "", {Kind::kText}}};
    std::vector<std::vector<Value>> rows = {
        {Value::Text("before")}, {Value::Text("after")}, {Value::Text("change")}};
    for (size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      const bool is_amount = column.role == Role::kAmount;
      const ValueType type = TypeCompared(column);
      AddUnderFreeName({column.name, column.label + (is_amount ? " /s" : ""), type}, columns);
      for (size_t side = 0; side < 2; ++side) {
        const Sheet& sheet = sides_[side].sheet;
        const Value value = sheet.empty() ? Value() : sheet.table.rows.front()[i];
        rows[side].push_back(is_amount && !value.is_null()
                                 ? QuantityOf(value.real() / sides_[side].seconds, type)
                                 : value);
      }
      rows[2].push_back(Difference(rows[0].back(), rows[1].back(), type));
    }
    Sheet sheet = Sheet::Of(model_.name, model_.title, std::move(columns), std::move(rows));
    // A narrow table cuts that off its headings.
    if (std::ranges::count(columns_, Role::kAmount, &Column::role) != 0)
      sheet.notes.push_back({NoteCode::kRates, "Counts and sums are per second."});
    return sheet;
  }

  // By the text of their keys, as nothing else is common to two JVMs.
  StatusOr<std::map<std::string, Pair>> Pairs(size_t measure) {
    std::map<std::string, Pair> pairs;
    for (size_t side = 0; side < 2; ++side) {
      const Table& table = sides_[side].sheet.table;
      for (size_t row = 0; row < table.shown; ++row) {
        RETURN_IF_ERROR(budget_.CheckSometimes(row));
        const std::vector<Value>& values = table.rows[row];
        std::string name;
        for (const size_t key : keys_) AppendKey(values[key], name);
        Pair& pair = pairs[name];
        pair.keys.clear();
        for (const size_t key : keys_) pair.keys.push_back(values[key]);
        // Of namesakes, amounts add up. Of anything else the larger stands for both.
        Value value = IsQuantity(columns_[measure]) ? values[measure] : AllResults(values, measure);
        if (Compare(value, pair.values[side]) > 0) pair.values[side] = std::move(value);
        pair.seen[side].Add(
            {values[measure].real(), static_cast<double>(table.activity[row].events)});
      }
    }
    return pairs;
  }

  // Where there is no quantity to go by, any column may be the one that has changed.
  Value AllResults(const std::vector<Value>& row, size_t measure) const {
    if (!has_several_results()) return row[measure];
    std::string text;
    for (size_t i = 0; i < row.size(); ++i) {
      if (IsResult(columns_[i], Role::kLevel) && !row[i].is_null())
        absl::StrAppend(&text, text.empty() ? "" : ", ", columns_[i].name, "=",
                        model_.CellText(i, row[i], absl::UTCTimeZone()));
    }
    return Value::Text(text);
  }

  bool has_several_results() const {
    return std::ranges::count_if(columns_,
                                 [](const Column& one) { return IsResult(one, Role::kLevel); }) > 1;
  }

  void AppendKey(const Value& value, std::string& out) {
    if (!value.is_object()) {
      out += value.is_null() ? "null"
                             : fmt::format("{} {}", value.real(),
                                           value.is_huge() ? value.huge() : value.integer());
    } else if (value.items().empty()) {
      out.append("'").append(StableName(value.text()));
    }
    // By number, since thousands of stacks have the same few methods.
    for (const Value& item : value.items()) {
      auto known = items_.find(item);
      if (known == items_.end()) {
        std::string name;
        AppendKey(item, name);
        known =
            items_.emplace(item, numbers_.try_emplace(name, numbers_.size()).first->second).first;
      }
      absl::StrAppend(&out, known->second, ",");
    }
    out += '\0';
  }

  StatusOr<Sheet> RowByRow(size_t measure, size_t limit) {
    const Column& measured = columns_[measure];
    const bool is_amount = measured.role == Role::kAmount;
    const bool is_text = !IsQuantity(measured) && has_several_results();
    const ValueType type = is_text ? ValueType{Kind::kText} : TypeCompared(measured);
    ASSIGN_OR_RETURN(auto pairs, Pairs(measure));
    std::vector<std::vector<Value>> rows;
    for (auto& [name, pair] : pairs) {
      RETURN_IF_ERROR(budget_.CheckSometimes(rows.size()));
      for (size_t side = 0; side < 2 && is_amount; ++side) {
        pair.seen[side].seconds = sides_[side].seconds;
        pair.values[side] = QuantityOf(pair.seen[side].amount / sides_[side].seconds, type);
      }
      const auto& [before, after] = pair.values;
      if (!IsQuantity(measured) && Compare(before, after) == 0) continue;
      const Value change = Difference(before, after, type);
      std::vector<Value>& row = rows.emplace_back(std::move(pair.keys));
      row.insert(row.end(),
                 {before, after, change,
                  change.is_null() || before.real() == 0
                      ? Value()
                      : Value::Real(change.real() / std::abs(before.real())),
                  is_amount ? Value::Boolean(IsWithinNoise(pair.seen[0], pair.seen[1])) : Value()});
    }
    // A row that only one side has counts as changed by all of its value.
    const auto size_of_change = [at = keys_.size()](const std::vector<Value>& row) {
      // Two infinities must not give NaN, which no sort survives.
      return Compare(row[at], row[at + 1]) == 0 ? 0 : std::abs(row[at + 1].real() - row[at].real());
    };
    std::sort(rows.begin(), rows.end(), [&](const auto& a, const auto& b) {
      if (size_of_change(a) != size_of_change(b)) return size_of_change(a) > size_of_change(b);
      return std::ranges::lexicographical_compare(
          a, b, [](const Value& x, const Value& y) { return Compare(x, y) < 0; });
    });
    Notes notes;
    if (rows.empty() && !pairs.empty()) notes.push_back({NoteCode::kNoChange, "Nothing differs."});
    if (rows.size() > limit)
      notes.push_back(
          {NoteCode::kLimit,
           fmt::format("These are {} of {} differences. limit=0 shows all.", limit, rows.size())});
    if (rows.size() > limit) rows.resize(limit);

    std::vector<Column> columns;
    columns.reserve(keys_.size());
    for (const size_t key : keys_) columns.push_back(columns_[key]);
    const std::string per = is_amount && type.unit != Unit::kBytesPerSecond ? " /s" : "";
    for (Column column :
         {Column{"before", "Before" + per, type}, Column{"after", "After" + per, type},
          Column{"change", "Change" + per, type},
          Column{"relativeChange", "Change %", {Kind::kNumber, Unit::kFraction}},
          Column{"withinNoise", "Within Noise", {Kind::kBoolean}}}) {
      AddUnderFreeName(std::move(column), columns);
    }
    const std::string title =
        is_text ? model_.title
                : absl::StrCat(model_.title, model_.title.empty() ? "" : ": ", measured.label);
    Sheet sheet = Sheet::Of(model_.name, title, std::move(columns), std::move(rows));
    sheet.notes = std::move(notes);
    for (size_t i = 0; i < keys_.size(); ++i)
      sheet.styles[i].is_identifier = model_.styles[keys_[i]].is_identifier;
    return sheet;
  }

  const ComparedSide sides_[2];
  const Sheet& model_;
  const std::vector<Column>& columns_;
  const Budget& budget_;
  std::vector<size_t> keys_;
  absl::flat_hash_map<Value, size_t> items_;
  absl::flat_hash_map<std::string, size_t> numbers_;
};

}  // namespace

StatusOr<Sheet> CompareSheets(const ComparedSide& before, const ComparedSide& after, size_t limit,
                              const Budget& budget) {
  return Comparer(before, after, budget).Run(limit);
}

}  // namespace jfrview
