#include "views/run/make_tables.h"

#include "base/lists.h"
#include "views/run/comparison.h"

namespace jfrview {
namespace {

StatusOr<Sheet> Compared(const Request& request, const Reading& before, const Reading& after,
                         const Budget& budget) {
  constexpr size_t kDefaultRows = 25;
  const size_t rows = request.limit == 0 ? SIZE_MAX : request.limit.value_or(kDefaultRows);
  const Sheet& newer = after.sheets.front();
  ASSIGN_OR_RETURN(Sheet sheet, CompareSheets({before.sheets.front(), before.seconds},
                                              {newer, after.seconds}, rows, budget));
  AddAll(sheet.notes, newer.notes);
  return sheet;
}

// The history does not know how many samples are behind a sum, which the noise goes by.
void ForgetNoise(Sheet& sheet) {
  if (sheet.table.columns.empty() || sheet.table.columns.back().name != "withinNoise") return;
  sheet.table.columns.pop_back();
  sheet.styles.pop_back();
  for (std::vector<Value>& row : sheet.table.rows) row.pop_back();
}

StatusOr<Tables> CompareEach(Question question, const Source& source, Resources resources) {
  constexpr int kRowsOfEach = 10;
  Tables all{.is_collection = true};
  question.request.limit = question.request.limit.value_or(kRowsOfEach);
  for (const View* view : std::vector(question.views)) {
    question.views.assign(1, view);
    ASSIGN_OR_RETURN(Tables one, MakeTables(question, source, resources));
    all.sheets.push_back(std::move(one.sheets.front()));
    all.span = one.span;
    for (Note& note : one.notes) AddIfNew(all.notes, std::move(note));
  }
  return all;
}

}  // namespace

StatusOr<Tables> MakeTables(const Question& question, const Source& source, Resources resources) {
  if (question.kind == Question::Kind::kView && question.views.size() > 1 &&
      !question.request.compare.empty())
    return CompareEach(question, source, resources);
  ASSIGN_OR_RETURN(Readings readings, ReadSheets(question, source, resources));
  Reading& main = readings.main;
  if (readings.before) {
    ASSIGN_OR_RETURN(main.sheets.front(),
                     Compared(question.request, *readings.before, main, resources.budget));
    if (question.UseOfHistory().any()) ForgetNoise(main.sheets.front());
  }
  return Tables{std::move(main.sheets), question.is_collection(), main.span, std::move(main.notes)};
}

}  // namespace jfrview
