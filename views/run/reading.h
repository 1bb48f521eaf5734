// One pass of a question over one window of a source, or over two windows to compare them.
#pragma once

#include <optional>
#include <vector>

#include "base/budget.h"
#include "parser/recording/source.h"
#include "query/cache/result_cache.h"
#include "views/request/question.h"
#include "views/result/sheet.h"
#include "views/run/run_context.h"

namespace jfrview {

// What answering may use.
struct Resources {
  Budget& budget;
  // Set by a caller that asks again and again.
  ResultCache* cache = nullptr;
  // Set by a caller that only renders tables: their rows can then be in temporary files.
  bool may_spill = false;
  // Cleared by a caller that takes all rows, and sorts them itself.
  bool needs_order = true;
};

struct Reading {
  // Empty if the window has no data.
  std::optional<TimeSpan> span;
  double seconds = 0;
  std::vector<Sheet> sheets;
  // Those that concern all sheets.
  Notes notes;
};

struct Readings {
  Reading main;
  // With `compare`. Both then have all their rows, and the notes of this one are in `main` too.
  std::optional<Reading> before;
};

StatusOr<Readings> ReadSheets(const Question& question, const Source& whole, Resources resources);

// All rows of `query` for what the request's option `compare` names.
StatusOr<TableContext> ReadBaseline(const Select& query, const RunContext& context);
// The same for the store's history, up to the end of the window.
StatusOr<TableContext> ReadHistory(const Select& query, const RunContext& context);

}  // namespace jfrview
