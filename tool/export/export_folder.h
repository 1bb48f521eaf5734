// The folder of an export, which several processes may write to at once. docs/parquet.md has its
// layout.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include "base/unique_fd.h"
#include "parser/format/chunk_header.h"
#include "tool/export/parquet_file.h"

namespace jfrview {

class ExportFolder {
 public:
  static StatusOr<ExportFolder> Open(const std::string& path);

  // The same for any copy of the chunk, so that a second export replaces the first. `day` counts
  // from 1970.
  std::string PathOfEvents(std::string_view event_type, int64_t day,
                           const ChunkHeader& chunk) const;

  const std::string& path() const { return path_; }

  // No other process changes the folder while `change` runs.
  Status WhileLocked(absl::FunctionRef<Status()> change);

  // As far as is known since the last lock.
  bool HasStack(uint64_t id) const { return stacks_.contains(id); }
  // Both while it is locked. `ids` are those in `file`, which has that path and is finished.
  std::string PathOfStacks(std::span<const uint64_t> ids) const;
  Status PublishStacks(ParquetFile& file, std::span<const uint64_t> ids);

 private:
  Status FinishPending();
  Status ReadNewIds();
  Status Failure() const;

  std::string path_;
  // The ids of all stacks that are stored, in eight bytes each. It is also the lock.
  UniqueFd index_;
  uint64_t index_read_ = 0;
  absl::flat_hash_set<uint64_t> stacks_;
};

}  // namespace jfrview
