// One pass of a request over one window of a source.
#pragma once

#include <optional>
#include <vector>

#include "base/budget.h"
#include "parser/recording/window.h"
#include "views/answer.h"
#include "views/result/sheet.h"

namespace jfrview {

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

StatusOr<Readings> ReadRequest(const Request& request, const Catalog& catalog, const Source& source,
                               Budget& budget);

// As they are written there. A request names views, an event type, or has a query.
std::vector<std::string> EventTypesOf(const View& view);
std::vector<std::string> EventTypesOfRequest(const Request& request, const Catalog& catalog);

}  // namespace jfrview
