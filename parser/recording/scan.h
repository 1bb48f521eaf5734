#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <absl/functional/any_invocable.h>
#include <absl/functional/function_ref.h>

#include "base/budget.h"
#include "base/note.h"
#include "parser/format/chunk.h"
#include "parser/recording/chunk_loader.h"
#include "parser/recording/recording.h"
#include "parser/recording/window.h"

namespace jfrview {

// One request's reading of a window of a recording. Damage costs only the damaged part, and is
// reported in notes().
class Scan {
 public:
  // Adds one chunk's result to the whole.
  using Merge = absl::AnyInvocable<Status() &&>;

  // Borrows the recording, the budget and any cache.
  Scan(const Recording& recording, Window window, Budget& budget, int threads,
       ChunkCache* cache = nullptr);

  // Another window of the same request, with notes of its own. Borrows `main`.
  Scan(Scan& main, Window window);

  // Fills metadata(), and drops from the window the chunks whose metadata cannot be read. Load and
  // ForEachWhole work without it. Fails if no chunk is readable.
  Status Prepare();

  // The distinct metadata in the window, oldest first. For an empty window it is that of the newest
  // chunk, so that names can still be checked.
  std::span<const Metadata* const> metadata() const { return metadata_; }

  // Calls `decode` for each chunk, on up to `threads` threads at once, and runs the merges that it
  // returns one at a time, oldest chunk first. So the result does not depend on the threads.
  // After each merge it asks any `is_enough`, with the earliest time of an event in the chunks
  // left. Fails if the window has chunks, and none can be read.
  Status Run(absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode,
             const std::function<bool(int64_t time)>& is_enough = nullptr);
  uint64_t BytesInWindow() const;
  // For `decode`: the share of the threads that this chunk has of the window's bytes.
  int ThreadsFor(const Chunk& chunk) const;

  // Whether the first megabyte of the window's first chunk has an event of one of these
  // types. Much quicker than a pass, and mostly enough to prove that there is one.
  bool ShowsEventSoon(std::span<const Type* const> types);

  // Without Run: one chunk of the recording in memory, which borrows `buffer` and this scan. Null,
  // with a note, if it cannot be read. Give its damage to NoteDamage.
  StatusOr<std::unique_ptr<Chunk>> Load(size_t index, PageBuffer& buffer);
  void NoteDamage(size_t index, Damage damage);

  // Loads each chunk of the window in turn, as they are stored. `step` names it in the progress.
  // Fails as Run does.
  Status ForEachWhole(std::string_view step, absl::FunctionRef<Status(Chunk&)> visit);

  const Recording& recording() const { return recording_; }
  const Window& window() const { return window_; }
  int threads() const { return threads_; }
  Budget& budget() const { return budget_; }
  Notes notes() const;

 private:
  struct Outcome {
    StatusOr<Merge> merge;
    Damage damage;
  };

  Outcome Decode(size_t index, absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode);
  Outcome DecodeCopy(size_t index, const ChunkLocation& copy,
                     absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode);
  Status Finish(size_t index, Outcome outcome);
  void AddNote(std::string message);
  Status LeaveOut(size_t index, const Status& cause);

  const Recording& recording_;
  Window window_;
  Budget& budget_;
  int threads_;
  ChunkLoader loader_;
  std::vector<const Metadata*> metadata_;
  Notes notes_;
  // Why the last chunk that was left out could not be read.
  Status failure_ = DataError("there is no data");
  bool any_read_ = false;
  bool unresolved_constants_ = false;
};

}  // namespace jfrview
