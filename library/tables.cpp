// Recording::View and Query.
#include "library/open_recording.h"
#include "views/answer_question.h"

namespace jfrview::jfr {
namespace internal {
namespace {

Table TableOf(const Sheet& sheet, const ::jfrview::Notes& notes) {
  const auto& columns = sheet.table.columns;
  Table table;
  for (const ::jfrview::Column& column : columns)
    table.columns.push_back({column.name, column.label, UnitOf(column.type.unit)});
  for (const auto& stored : std::span(sheet.table.rows).first(sheet.table.shown)) {
    std::vector<Value>& row = table.rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i)
      row.push_back(PlainValueOf(stored[i], columns[i].type));
  }
  AddNotes(sheet.notes, table.notes);
  AddNotes(notes, table.notes);
  return table;
}

StatusOr<Table> Ask(const OpenRecording& recording, Request request, const Options& options) {
  RETURN_IF_ERROR(SetOptions(options, {"limit", "thread", "stack", "secrets", "views"}, request));
  // As for JSON, stack traces are whole.
  request.format = Format::kJson;
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
  ASSIGN_OR_RETURN(const Question question, Question::Resolve(request, catalog));
  if (question.is_collection())
    return UsageError("{} gives more than one table. Name a single view", request.view);
  Budget budget;
  const StatusOr<Answer> answer = AnswerQuestion(question, recording.source, {budget});
  if (absl::IsNotFound(answer.status())) return UsageError("{}", answer.status().message());
  RETURN_IF_ERROR(answer.status());
  if (const auto* triage = std::get_if<Triage>(&answer->content))
    return TableOf(SheetOfFindings(triage->findings), triage->notes);
  const auto& tables = std::get<Tables>(answer->content);
  return TableOf(tables.sheets.front(), tables.notes);
}

}  // namespace
}  // namespace internal

Result<Table> Recording::View(const std::string& name, const Options& options) const {
  Request request = state_->request;
  request.view = name;
  return internal::ResultOf(internal::Ask(*state_, std::move(request), options));
}

Result<Table> Recording::Query(const std::string& sql, const Options& options) const {
  Request request = state_->request;
  request.query = sql;
  return internal::ResultOf(internal::Ask(*state_, std::move(request), options));
}

}  // namespace jfrview::jfr
