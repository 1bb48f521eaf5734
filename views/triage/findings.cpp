#include "views/triage/findings.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "query/values/call_path.h"
#include "views/result/row_text.h"

namespace jfrview {
namespace {

// More would not be read.
constexpr size_t kMostFindingsOfRule = 10;
constexpr size_t kMostEpisodesOfRule = 3;

bool HasColumn(const Table& table, std::string_view name) {
  return std::ranges::find(table.columns, name, &Column::name) != table.columns.end();
}

// Before any finding, so that a mistake in a rule does not wait for an incident to show.
Status CheckColumns(const View& view, const Rule& rule, const Table& table) {
  const Select& query = view.recipes.front().query;
  for (const Rule::Template* words : {&rule.evidence, &rule.responsible, &rule.next}) {
    for (const std::string_view name : NamesInText(words->text)) {
      if (!HasColumn(table, name) && (words == &rule.next || !name.starts_with(kNextPrefix)))
        return query.source->ErrorAt(words->offset,
                                     fmt::format("the query has no column '{}'", name));
    }
  }
  const auto since = std::ranges::find(table.columns, "since", &Column::name);
  if (HasColumn(table, "severity") &&
      (since == table.columns.end() || CommonType(since->type, {Kind::kTimestamp})))
    return OkStatus();
  return query.source->ErrorAt(query.items.front().term.begin,
                               "a rule's query must have a column named severity. If it has a "
                               "column named since, that must be a time");
}

std::optional<int64_t> TimeIn(const RowText& row, std::string_view name) {
  const auto [value, type] = row.Get(name);
  if (value.is_null() || type.kind != Kind::kTimestamp) return std::nullopt;
  return value.integer();
}

std::string FormatForOption(const RowText& row, std::string_view name, bool& has_null) {
  const auto [value, type] = row.Get(name);
  has_null |= type.is_textual() ? value.text().empty() : value.is_null();
  if (!type.is_textual()) return std::to_string(value.integer());
  const std::string_view brief = value.brief();
  return GlobFor(type.kind == Kind::kMethod ? brief.substr(0, brief.find('(')) : value.text());
}

// A view and its options. One with a null {column} in its value is left out.
NextView ParseNext(std::string_view text, const RowText& row, NextView next) {
  for (const std::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    const auto [key, value] =
        std::pair<std::string, std::string_view>(absl::StrSplit(word, absl::MaxSplits('=', 1)));
    bool has_null = false;
    const auto format = [&](std::string_view name) { return FormatForOption(row, name, has_null); };
    if (next.view.empty()) {
      next.view = row.Fill(word);
    } else if (key == "from" && value.starts_with('{') && value.ends_with('}')) {
      if (const std::optional<int64_t> time = TimeIn(row, value.substr(1, value.size() - 2)))
        next.from = time;
    } else if (std::string filled = Substitute(value, format); !has_null) {
      next.options.emplace_back(key, std::move(filled));
    }
  }
  return next;
}

// The JDK's views call it a method.
std::string_view ColumnOfSite(const Table& table) {
  return HasColumn(table, "site") ? "site" : "method";
}

class FindingMaker {
 public:
  FindingMaker(const View& view, const NextView& window, const FollowUp& follow_up)
      : view_(view), rule_(*view.rule), window_(window), follow_up_(follow_up) {}

  RuleFinding Draft(const RowText& row, Severity severity) const {
    RuleFinding made{{.severity = severity, .rule = view_.name, .since = TimeIn(row, "since")},
                     &view_};
    Finding& finding = made.finding;
    if (!row.Get("ongoing").first.is_true()) finding.until = TimeIn(row, "until");
    const std::string_view title = row.Get("finding").first.text();
    finding.title = Printable(title.empty() ? view_.title : title);
    finding.site = row.Get("site").first.text();
    return made;
  }

  Status Complete(RowText row, RuleFinding& made) const {
    Finding& finding = made.finding;
    const NextView span = SpanOf(row);
    Sheet shown;
    ASSIGN_OR_RETURN(const NextView next, ChooseNext(row, span, shown));
    if (!next.view.empty()) finding.next = FormatCommand(next, follow_up_.source);
    if (!shown.empty()) row.next = &shown;
    finding.next_view = next.view;
    finding.next_options = next.options;
    finding.next_window = OptionsOf({.from = next.from, .to = next.to}, follow_up_.source);
    finding.charts = absl::StrSplit(rule_.charts.text, absl::ByAnyChar(", "), absl::SkipEmpty());
    if (follow_up_.question.wants_backing && !next.view.empty()) {
      ASSIGN_OR_RETURN(Sheet backing, shown.empty() ? follow_up_.Read(next) : shown);
      if (!backing.empty()) finding.backing = std::make_shared<Sheet>(std::move(backing));
    }
    finding.evidence.insert(0, row.Fill(rule_.evidence.text));
    finding.responsible = row.Fill(rule_.responsible.text);
    Value site = row.Get("site").first;
    const std::string prefix(site.is_null() ? kNextPrefix : "");
    if (site.is_null()) site = row.Get(prefix + std::string(ColumnOfSite(shown.table))).first;
    finding.site = site.text();
    if (const auto [path, type] = row.Get(prefix + "path"); type == kCallPath && !path.is_null()) {
      finding.path = path;
      finding.call = row.Get(prefix + "call").first;
    } else if (!rule_.stacks.text.empty() && !finding.site.empty()) {
      ASSIGN_OR_RETURN(SitePath found, follow_up_.FindPath(span, rule_.stacks.text, site));
      finding.path = std::move(found.path);
      finding.call = std::move(found.call);
    }
    return OkStatus();
  }

 private:
  NextView SpanOf(const RowText& row) const {
    const Source& source = follow_up_.source;
    const int64_t start_of_data =
        SaturatingAdd(source.recording.chunks.front().start(), 1'000'000'000);
    const std::optional<int64_t> since = TimeIn(row, "since");
    const std::optional<int64_t> until = TimeIn(row, "until");
    NextView span = window_;
    if (since && rule_.looks_back) span.from = since;
    if (since > start_of_data) span.from = std::max(span.from, since);
    // `to` leaves out what ended just then.
    if (until) span.to = until == since ? SaturatingAdd(*until, 1) : until;
    return span;
  }

  // Of those that the rule offers, the first whose top row names a site.
  StatusOr<NextView> ChooseNext(const RowText& row, const NextView& span, Sheet& shown) const {
    const std::vector<std::string_view> offered = absl::StrSplit(rule_.next.text, " | ");
    const bool is_read = offered.size() > 1 ||
                         absl::StrContains(rule_.evidence.text + rule_.responsible.text, "{next.");
    std::optional<NextView> fallback;
    for (const std::string_view text : offered) {
      // A view over time shows best what it was like before and after.
      NextView next = ParseNext(text, row, text.starts_with("timeline") ? window_ : span);
      if (!is_read) return next;
      ASSIGN_OR_RETURN(Sheet sheet, follow_up_.Read(next));
      const std::string_view site = ColumnOfSite(sheet.table);
      if (!sheet.empty() && (!HasColumn(sheet.table, site) ||
                             !RowText{sheet, 0, row.zone}.Get(site).first.is_null())) {
        shown = std::move(sheet);
        return next;
      }
      if (!fallback && (!sheet.empty() || text.data() == offered.back().data())) fallback = next;
    }
    return fallback.value_or(NextView());
  }

  const View& view_;
  const Rule& rule_;
  const NextView window_;
  const FollowUp follow_up_;
};

}  // namespace

StatusOr<std::vector<RuleFinding>> FindingsOf(const View& view, const Sheet& sheet,
                                              const NextView& window, int64_t start,
                                              const FollowUp& follow_up) {
  std::vector<RuleFinding> findings;
  if (!view.rule || sheet.table.columns.empty()) return findings;
  RETURN_IF_ERROR(CheckColumns(view, *view.rule, sheet.table));
  const auto row_at = [&](size_t index) { return RowText{sheet, index, follow_up.source.zone}; };
  std::vector<std::pair<size_t, Severity>> rows;
  for (size_t i = 0; i < sheet.table.shown; ++i) {
    const Value named = row_at(i).Get("severity").first;
    if (named.is_null() ||
        (view.rule->looks_back && TimeIn(row_at(i), "until").value_or(INT64_MAX) <= start))
      continue;
    const std::optional<Severity> severity = SeverityNamed(named.text());
    if (!severity)
      return UsageError("the rule {} gave the severity '{}', not info, warning or critical",
                        view.name, named.text());
    rows.emplace_back(i, *severity);
  }
  const bool has_episodes = HasColumn(sheet.table, "ongoing");
  if (has_episodes) {
    StableSortBy<std::greater<>>(rows, [&](const auto& one) {
      return std::pair(row_at(one.first).Get("ongoing").first.is_true(), one.second);
    });
    // The worst has a place too.
    if (rows.size() > kMostEpisodesOfRule) {
      std::iter_swap(rows.begin() + kMostEpisodesOfRule - 1,
                     std::ranges::max_element(rows.begin() + kMostEpisodesOfRule - 1, rows.end(),
                                              {}, &std::pair<size_t, Severity>::second));
    }
  }
  const size_t kept =
      std::min(rows.size(), has_episodes ? kMostEpisodesOfRule : kMostFindingsOfRule);
  const FindingMaker maker(view, window, follow_up);
  for (const auto& [index, severity] : std::span(rows).first(kept)) {
    const RowText row = row_at(index);
    findings.push_back(maker.Draft(row, severity));
    findings.back().completion = [maker, row](RuleFinding& made) {
      return maker.Complete(row, made);
    };
  }
  if (kept < rows.size()) {
    findings.front().finding.evidence +=
        fmt::format(" The rule found {} more, which a shorter window shows.", rows.size() - kept);
  }
  return findings;
}

}  // namespace jfrview
