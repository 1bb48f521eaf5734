// Rows that do not fit in memory go to a temporary file in sorted runs, which are merged as the
// answer is written.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/file.h"
#include "base/mutex.h"
#include "query/exec/row_order.h"
#include "query/values/value_pool.h"

namespace jfrview {

struct SpilledRun {
  struct Block {
    uint64_t offset;
    size_t size;
  };

  std::vector<Block> blocks;
  // A run is read only once this is due, so runs that follow each other take no memory meanwhile.
  std::vector<Value> first;
  RowStamp first_stamp;
  // To add to the places in its blocks.
  uint64_t base = 0;
  uint64_t rows = 0;
  uint64_t weight = 0;
};

// Threads may share it.
class SpillFile {
 public:
  // The stack traces that are packed from `pool` take little room. The rows are from
  // `data_size` bytes of chunks.
  SpillFile(std::shared_ptr<const ValuePool> pool, uint64_t data_size)
      : pool_(std::move(pool)), data_size_(data_size) {}

  // Makes the file. False if no folder takes it, as in a container whose files are all read-only.
  bool Open();
  // After Open. `order` has the numbers of the rows, one at least, which have `width` values each.
  StatusOr<SpilledRun> Write(std::span<const Value> values, size_t width,
                             std::span<const RowStamp> stamps, std::span<const uint32_t> order);
  // In place of what they hold. No thread may write meanwhile.
  Status Read(SpilledRun::Block block, size_t width, std::vector<Value>& values,
              std::vector<RowStamp>& stamps) const;

 private:
  StatusOr<uint64_t> Append(std::string_view bytes);

  const std::shared_ptr<const ValuePool> pool_;
  const uint64_t data_size_;
  mutable Mutex mutex_;
  std::optional<File> file_ ABSL_GUARDED_BY(mutex_);
  bool has_tried_ ABSL_GUARDED_BY(mutex_) = false;
  uint64_t size_ ABSL_GUARDED_BY(mutex_) = 0;
};

// The first `limit` rows of all runs in order, with their first `columns` values.
std::shared_ptr<const RowStream> MergeRuns(std::shared_ptr<const SpillFile> file,
                                           std::vector<SpilledRun> runs, RowOrder order,
                                           size_t columns, uint64_t limit);

}  // namespace jfrview
