#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace jfrview {

// The widest that a table gets by itself.
inline constexpr size_t kWideTable = 120;

struct ColumnDemand {
  // Its longest text, and the space that follows it.
  size_t wanted = 0;
  // It holds names, and so takes any room that is left.
  bool flexible = false;
};

// JDK 25's widths for a table, each including the space after the column. Empty if the columns
// cannot fit. A `requested` width of 0 is chosen from the demands.
std::vector<size_t> ColumnWidths(std::span<const ColumnDemand> demands, size_t requested);

}  // namespace jfrview
