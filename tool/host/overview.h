// A line for each JVM, with its vital signs and its worst finding.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/host/checker.h"

namespace jfrview {

void SortWorstFirst(std::vector<Checkup>& checkups);

// For programs.
std::vector<Column> HealthColumns();
std::vector<Value> HealthValues(const Checkup& checkup);

// For people. `more` has further columns, which stand before the vital signs, and a row for each
// checkup. The first two lines are headings. Lines are cut to `width`, unless that is zero.
StatusOr<std::vector<std::string>> OverviewLines(std::span<const Checkup> checkups, int width,
                                                 const Table& more = {});

}  // namespace jfrview
