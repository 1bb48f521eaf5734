#include "tool/watch/watch_page.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "views/answer_question.h"
#include "views/render/render.h"
#include "views/render/render_answer.h"

namespace jfrview {
namespace {

constexpr size_t kMostStacks = 5;
constexpr size_t kMostFindingsInOverview = 4;

void AddLines(std::string_view text, PageText& page) {
  for (const std::string_view line : absl::StrSplit(text, '\n'))
    page.lines.emplace_back(absl::StripTrailingAsciiWhitespace(line));
  while (!page.lines.empty() && page.lines.back().empty()) page.lines.pop_back();
}

void AddRow(std::optional<Topic> topic, PageText& page, int lines_ahead = 0) {
  if (topic)
    page.rows.push_back({static_cast<int>(page.lines.size()) + lines_ahead, *std::move(topic)});
}

Status AddTables(const Answer& answer, const Request& request, const Budget& budget,
                 PageText& page) {
  const auto& tables = std::get<Tables>(answer.content);
  std::string text;
  std::vector<Output::Mark> marks;
  Output output{
      .budget = budget, .text = text, .marks = tables.sheets.size() == 1 ? &marks : nullptr};
  RETURN_IF_ERROR(
      Render({tables.sheets, tables.is_collection, tables.notes, tables.span, answer.zone}, request,
             output));
  // At the top of a page, no blank line is needed.
  const size_t start = page.lines.empty() && text.starts_with('\n') ? 1 : 0;
  size_t counted = start;
  int lines = 0;
  for (const auto& [offset, row, is_holder] : marks) {
    lines += static_cast<int>(std::ranges::count(text.substr(counted, offset - counted), '\n'));
    counted = offset;
    AddRow(TopicOfRow(tables.sheets.front(), row, is_holder), page, lines);
  }
  AddLines(std::string_view(text).substr(start), page);
  return OkStatus();
}

void AddStacks(const Sheet& sheet, const absl::TimeZone& zone, PageText& page) {
  const Table& table = sheet.table;
  if (sheet.empty()) page.lines.emplace_back("There are none in this window.");
  for (const std::vector<Value>& row :
       std::span(table.rows).first(std::min(table.shown, kMostStacks))) {
    page.lines.push_back(
        fmt::format("{} ({})", sheet.CellText(1, row[1], zone), sheet.CellText(2, row[2], zone)));
    for (const Value& method : row[0].items())
      page.lines.push_back(fmt::format("    at {}", method.text()));
    if (row[0].is_null()) page.lines.emplace_back("    No stack trace was recorded.");
    page.lines.emplace_back();
  }
  if (table.shown > kMostStacks)
    page.lines.push_back(
        fmt::format("These are the heaviest {} of {} stacks.", kMostStacks, table.shown));
}

std::string SeverityLabel(const Finding& finding) {
  return fmt::format("{:10}", absl::AsciiStrToUpper(NameOf(finding.severity)));
}

// The view triage has them in full.
void AddBriefFindings(const Triage& triage, PageText& page) {
  const size_t shown = std::min(triage.findings.size(), kMostFindingsInOverview);
  for (const Finding& finding : std::span(triage.findings).first(shown)) {
    AddRow(TopicOfFinding(finding), page);
    page.lines.push_back(SeverityLabel(finding) + finding.title + (finding.until ? " (over)" : ""));
    if (!finding.responsible.empty())
      page.lines.push_back(fmt::format("{:10}{}", "", finding.responsible));
  }
  if (shown < triage.findings.size())
    page.lines.push_back(
        fmt::format("The view triage has {} more findings.", triage.findings.size() - shown));
  if (shown == 0) {
    page.lines.push_back(fmt::format("No findings. {} of {} rules could be checked.",
                                     triage.rules_checked(), triage.rules));
  }
}

Status AddText(const Answer& answer, const Request& request, const Budget& budget, PageText& page) {
  ASSIGN_OR_RETURN(const std::string text, RenderAnswer(answer, request, budget));
  AddLines(std::string_view(text).substr(text.starts_with('\n') ? 1 : 0), page);
  const auto* triage = std::get_if<Triage>(&answer.content);
  for (size_t line = 0; triage != nullptr && line < page.lines.size(); ++line) {
    if (page.rows.size() == triage->findings.size()) break;
    const Finding& next = triage->findings[page.rows.size()];
    if (page.lines[line].starts_with(SeverityLabel(next)))
      page.rows.push_back({static_cast<int>(line), TopicOfFinding(next)});
  }
  return OkStatus();
}

StatusOr<Question> QuestionFor(const WatchTarget& target, std::string_view view, Request request,
                               const Catalog& catalog) {
  const Topic& topic = target.topic;
  OptionSetter options(RequestOptions(Frontend::kTool), request);
  for (const auto& [name, value] : topic.options) RETURN_IF_ERROR(options.Set(name, value));
  request.view = view;
  if (!topic.sql.empty()) {
    request.query = topic.sql;
    // For whole stack traces.
    request.format = Format::kJson;
  }
  // It is about the whole JVM, and refuses them.
  if (view == kTriageView) request.thread = request.stack = "";
  for (const auto& [name, value] : topic.span) RETURN_IF_ERROR(options.Set(name, value));
  request.max_age = request.from ? std::nullopt : std::optional(target.window);
  // Counted from now, the window of a JVM that hangs would run empty.
  request.from_end_of_data = true;
  request.terminal_width = target.columns;
  request.unicode = true;
  return Question::Resolve(std::move(request), catalog);
}

}  // namespace

StatusOr<std::vector<Question>> QuestionsFor(const WatchTarget& target, const Request& options,
                                             const Catalog& catalog) {
  std::vector<std::string_view> views = {target.topic.view};
  if (views.front() == kOverview && catalog.Find(kOverview) == nullptr)
    views = {kTriageView, "threads"};
  std::vector<Question> questions;
  for (const std::string_view view : views) {
    ASSIGN_OR_RETURN(questions.emplace_back(), QuestionFor(target, view, options, catalog));
  }
  return questions;
}

Preparation PreparationFor(std::span<const Question> questions) {
  // The overview is left open for hours, so its triage goes without an inspection.
  return questions.empty() ? Preparation() : questions.back().NeededPreparation();
}

StatusOr<PageText> ComputePage(std::span<const Question> questions, const Source& source,
                               Resources resources) {
  PageText page;
  for (const Question& question : questions) {
    ASSIGN_OR_RETURN(const Answer answer, AnswerQuestion(question, source, resources));
    const auto* triage = std::get_if<Triage>(&answer.content);
    const auto* tables = std::get_if<Tables>(&answer.content);
    const bool is_brief = triage != nullptr && questions.size() > 1;
    if (is_brief) {
      AddBriefFindings(*triage, page);
    } else if (tables == nullptr) {
      RETURN_IF_ERROR(AddText(answer, question.request, resources.budget, page));
    } else if (question.statement) {
      AddStacks(tables->sheets.front(), answer.zone, page);
    } else {
      RETURN_IF_ERROR(AddTables(answer, question.request, resources.budget, page));
    }
    for (Note& note : answer.AllNotes()) {
      // The top of the screen has the age, and keeps it current.
      if (note.code != NoteCode::kAge && note.code != NoteCode::kStale &&
          (!is_brief || note.code != NoteCode::kUnchecked))
        AddIfNew(page.notes, std::move(note));
    }
  }
  return page;
}

}  // namespace jfrview
