// The columns of the tables about threads. docs/threads.md describes them, and query/waits
// computes their rows.
#pragma once

#include <vector>

#include "query/values/table.h"

namespace jfrview {

enum class ThreadTable : uint8_t {
  kNone,
  kThreadCpu,
  kProcess,
  kHoldups,
  kBlockers,
  kThreads,
  kThreadTime,
  kLockWaits,
  kIoWaits
};

// Each table from THREADS() on starts with these, in this order.
enum class ThreadColumn : uint8_t {
  kTime,
  kJvm,
  kThread,
  kPool,
  kState,
  kWaitingFor,
  kSite,
  kEntry,
  kPath,
  kCall,
  kStack,
  kTruncated,
  kClass,
  kHost,
  kPort,
  kFile,
};
inline constexpr size_t kThreadColumns = static_cast<size_t>(ThreadColumn::kFile) + 1;

std::vector<Column> ThreadsColumns();
std::vector<Column> ThreadTimeColumns();
std::vector<Column> WaitsColumns();
std::vector<Column> BlockersColumns();
std::vector<Column> ThreadCpuColumns();
std::vector<Column> ProcessColumns();
std::vector<Column> HoldupColumns();

}  // namespace jfrview
