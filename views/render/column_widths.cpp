#include "views/render/column_widths.h"

#include <algorithm>
#include <cstdint>

namespace jfrview {
namespace {

constexpr size_t kNarrowTable = 40;
constexpr size_t kNormalTable = 80;
constexpr size_t kNarrowestColumn = 2;

size_t AutomaticWidth(std::span<const ColumnDemand> demands) {
  size_t wanted = 0;
  for (const ColumnDemand& demand : demands) wanted += demand.wanted;
  if (wanted < kNarrowTable && demands.size() <= 2) return kNarrowTable;
  return std::clamp(wanted, kNormalTable, kWideTable);
}

}  // namespace

std::vector<size_t> ColumnWidths(std::span<const ColumnDemand> demands, size_t requested) {
  if (kNarrowestColumn * demands.size() > (requested != 0 ? requested : kWideTable)) return {};
  const size_t target = requested != 0 ? requested : AutomaticWidth(demands);
  std::vector<size_t> widths(demands.size());
  size_t total = 0;
  // Each round gives one to every column that qualifies, so the total can pass the target.
  const auto grow = [&](auto qualifies) {
    for (size_t before = SIZE_MAX; total < target && total != before;) {
      before = total;
      for (size_t i = 0; i < widths.size(); ++i) {
        if (!qualifies(i)) continue;
        ++widths[i];
        ++total;
      }
    }
  };
  grow([&](size_t i) { return widths[i] < kNarrowestColumn; });
  grow([&](size_t i) { return widths[i] < demands[i].wanted; });
  grow([&](size_t i) { return demands[i].flexible; });
  grow([](size_t) { return true; });
  // Unlike in the JDK, no line is longer than was asked for. The last column has no space after it.
  for (; requested != 0 && total > requested + 1; --total)
    --*std::max_element(widths.begin(), widths.end());
  return widths;
}

}  // namespace jfrview
