#include "query/exec/chunk_slices.h"

#include <absl/cleanup/cleanup.h>

#include "base/parallel.h"

namespace jfrview {
namespace {

constexpr uint64_t kSliceSize = 8 << 20;

// A record shows only where the next one starts, so one thread at a time skips ahead.
class SliceFinder {
 public:
  SliceFinder(Chunk& chunk, uint64_t from, const Budget& budget)
      : scout_(chunk.CloneForSlice()), budget_(budget), from_(from), starts_{from} {
    for (uint64_t id = 0; id < UnwantedIds::kMostIds; ++id) all_ids_.Add(id);
  }

  // The first record that starts in that slice or later. Each slice reports its own damage.
  StatusOr<uint64_t> StartOf(size_t slice) {
    const MutexLock lock(mutex_);
    while (starts_.size() <= slice) {
      const uint64_t to = std::min(from_ + starts_.size() * kSliceSize, scout_->bytes().size());
      ASSIGN_OR_RETURN(const uint64_t next, scout_->ForEachWanted(starts_.back(), to, budget_,
                                                                  all_ids_, [](const Record&) {}));
      starts_.push_back(next);
    }
    return starts_[slice];
  }

 private:
  Mutex mutex_;
  const std::unique_ptr<Chunk> scout_;
  const Budget& budget_;
  const uint64_t from_;
  UnwantedIds all_ids_;
  std::vector<uint64_t> starts_ ABSL_GUARDED_BY(mutex_);
};

bool ReadsTraces(const Leaves& leaves, const ChunkResult& result) {
  for (size_t leaf = 0; leaf < leaves.plans.size(); ++leaf) {
    if (result.is_unread[leaf] &&
        std::ranges::any_of(leaves.plans[leaf]->inputs, &Plan::Input::reads_trace))
      return true;
  }
  return false;
}

Status MergeSlice(ChunkResult& slice, const Budget& budget, ChunkResult& result) {
  result.cut.Add(slice.cut);
  for (size_t leaf = 0; leaf < slice.partials.size(); ++leaf) {
    std::unique_ptr<Partial>& more = slice.partials[leaf];
    if (result.partials[leaf] == nullptr) {
      result.partials[leaf] = std::move(more);
    } else if (more != nullptr) {
      RETURN_IF_ERROR(result.partials[leaf]->Merge(*more, 0, budget));
    }
  }
  return OkStatus();
}

}  // namespace

Status ReadChunk(Chunk& chunk, const Leaves& leaves, int threads, const Budget& budget,
                 ChunkResult& result) {
  const uint64_t from = result.unread_from;
  const uint64_t size = chunk.bytes().size();
  if (from >= size || std::ranges::none_of(result.is_unread, std::identity())) return OkStatus();
  if (size - from <= ChunkBytes::kLargestUnsliced)
    return ReadRecords(chunk, from, size, leaves, budget, result);

  const absl::Cleanup end_sharing = [&] { chunk.pools().EndSharing(); };
  RETURN_IF_ERROR(chunk.pools().Share(ReadsTraces(leaves, result), threads));
  SliceFinder finder(chunk, from, budget);
  const std::vector<bool> is_unread = result.is_unread;
  // Slices take equally long, so running ahead would only make the peak of memory depend on luck.
  InOrder order((size - from + kSliceSize - 1) / kSliceSize, std::max(threads, 1));
  const Status read = order.Run(threads, [&] {
    while (const std::optional<size_t> task = order.Next()) {
      std::unique_ptr<Chunk> clone = chunk.CloneForSlice();
      ChunkResult slice(leaves.plans.size());
      slice.is_unread = is_unread;
      const StatusOr<uint64_t> start = finder.StartOf(*task);
      const uint64_t to = std::min(from + (*task + 1) * kSliceSize, size);
      const Status status =
          start.ok() ? ReadRecords(*clone, *start, to, leaves, budget, slice) : start.status();
      order.Finish(*task,
                   [&, status, clone = std::move(clone), slice = std::move(slice)]() mutable {
                     RETURN_IF_ERROR(status);
                     chunk.Absorb(*clone);
                     if (chunk.is_overspent()) return absl::CancelledError();
                     return MergeSlice(slice, budget, result);
                   });
    }
  });
  // The scan then leaves the chunk out, with a note.
  return chunk.is_overspent() ? OkStatus() : read;
}

}  // namespace jfrview
