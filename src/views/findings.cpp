#include "views/findings.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <algorithm>

#include "base/text.h"
#include "views/value_format.h"

namespace jfrview {
namespace {

// More would not be read.
constexpr size_t kMostFindingsOfRule = 10;
constexpr size_t kLongestValue = 300;

class RowOfRule {
 public:
  RowOfRule(const Table& table, size_t row, const absl::TimeZone& zone)
      : table_(table), row_(row), zone_(zone) {}

  // Null if there is no such column.
  std::pair<Value, ValueType> Get(std::string_view name) const {
    const auto column = std::ranges::find(table_.columns, name, &Column::name);
    if (column == table_.columns.end()) return {};
    return {table_.rows[row_][column - table_.columns.begin()], column->type};
  }

  // What stands in [ and ] is left out if one of its values is null.
  std::string Fill(std::string_view text) const {
    std::string out;
    size_t optional_from = 0;
    bool has_null = false;
    for (size_t at = 0; at < text.size(); ++at) {
      const size_t close = text[at] == '{' ? text.find('}', at) : std::string_view::npos;
      if (close != std::string_view::npos) {
        out += Spell(text.substr(at + 1, close - at - 1), has_null);
        at = close;
      } else if (text[at] == '[') {
        optional_from = out.size();
        has_null = false;
      } else if (text[at] != ']') {
        out += text[at];
      } else if (has_null) {
        out.resize(optional_from);
      }
    }
    return Printable(out);
  }

  // A view and its options. One whose value is a null {column} is left out.
  NextView Next(std::string_view text, NextView next) const {
    for (const std::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      auto [key, value] =
          std::pair<std::string, std::string_view>(absl::StrSplit(word, absl::MaxSplits('=', 1)));
      if (next.view.empty()) {
        next.view = Fill(word);
      } else if (!absl::ConsumePrefix(&value, "{") || !absl::ConsumeSuffix(&value, "}")) {
        next.options.emplace_back(key, value);
      } else if (const auto [named, type] = Get(value); !named.text().empty()) {
        std::string_view name = named.brief();
        if (type.kind == Kind::kMethod) name = name.substr(0, name.find('('));
        next.options.emplace_back(key, GlobFor(type.kind == Kind::kMethod ? name : named.text()));
      }
    }
    return next;
  }

 private:
  std::string Spell(std::string_view name, bool& has_null) const {
    const bool as_share = absl::ConsumeSuffix(&name, "%");
    const auto [value, type] = Get(name);
    has_null |= value.is_null();
    if (!value.is_null() && as_share) return fmt::format("{:.0f}%", value.real() * 100);
    if (!value.is_null() && !value.is_integer() && type == ValueType{Kind::kNumber})
      return SpellRoughly(value.real());
    std::string text = FormatValue(value, type, zone_);
    if (type.kind == Kind::kDuration && text.ends_with(" m 0 s"))
      return text.substr(0, text.size() - 6) + " min";
    return TextWidth(text) <= kLongestValue ? text : std::string(Head(text, kLongestValue)) + "...";
  }

  const Table& table_;
  size_t row_;
  const absl::TimeZone& zone_;
};

// Before any finding, so that a mistake in a rule does not wait for an incident to show.
Status CheckColumns(const View& view, const Rule& rule, const Table& table) {
  const Select& query = view.recipes.front().query;
  const auto column = [&](std::string_view name) {
    return std::ranges::find(table.columns, name, &Column::name);
  };
  for (const Rule::Template* words : {&rule.evidence, &rule.responsible, &rule.next}) {
    std::vector<std::string_view> parts = absl::StrSplit(words->text, '{');
    for (const std::string_view part : std::span(parts).subspan(1)) {
      const std::string_view name = absl::StripSuffix(part.substr(0, part.find('}')), "%");
      if (column(name) == table.columns.end())
        return query.source->ErrorAt(words->offset,
                                     fmt::format("the query has no column '{}'", name));
    }
  }
  const auto since = column("since");
  if (column("severity") != table.columns.end() &&
      (since == table.columns.end() || CommonType(since->type, {Kind::kTimestamp})))
    return OkStatus();
  return query.source->ErrorAt(query.items.front().term.begin,
                               "a rule gives the column severity, and may give a time as since");
}

}  // namespace

StatusOr<std::vector<Finding>> FindingsOf(const View& view, const Table& rows,
                                          const NextView& window, const Source& source) {
  std::vector<Finding> findings;
  if (!view.rule || rows.columns.empty()) return findings;
  const Rule& rule = *view.rule;
  RETURN_IF_ERROR(CheckColumns(view, rule, rows));
  const int64_t start_of_data =
      SaturatingAdd(source.recording.chunks.front().header.start, 1'000'000'000);
  for (size_t i = 0; i < rows.shown && findings.size() < kMostFindingsOfRule; ++i) {
    const RowOfRule row(rows, i, source.zone);
    const Value named = row.Get("severity").first;
    if (named.is_null()) continue;
    const std::optional<Severity> severity = SeverityNamed(named.text());
    if (!severity)
      return UsageError("the rule {} gave the severity '{}', not info, warning or critical",
                        view.name, named.text());
    Finding& finding = findings.emplace_back(Finding{*severity, view.name, Printable(view.title),
                                                     row.Fill(rule.evidence.text),
                                                     row.Fill(rule.responsible.text)});
    NextView next = row.Next(rule.next.text, window);
    if (const Value since = row.Get("since").first; !since.is_null()) {
      finding.since = since.integer();
      // A view over time shows best what it was like before.
      if (next.view != "timeline" && *finding.since > start_of_data)
        next.from = std::max(next.from, finding.since);
    }
    if (!next.view.empty()) finding.next = SpellCommand(std::move(next), source);
  }
  return findings;
}

}  // namespace jfrview
