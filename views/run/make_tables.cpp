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

}  // namespace

StatusOr<Tables> MakeTables(const Question& question, const Source& source, Resources resources) {
  ASSIGN_OR_RETURN(Readings readings, ReadSheets(question, source, resources));
  Reading& main = readings.main;
  if (readings.before) {
    ASSIGN_OR_RETURN(main.sheets.front(),
                     Compared(question.request, *readings.before, main, resources.budget));
  }
  return Tables{std::move(main.sheets), question.is_collection(), main.span, std::move(main.notes)};
}

}  // namespace jfrview
