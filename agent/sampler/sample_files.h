// Writes the sampler's chunks into the repository, and deletes the old ones.
#pragma once

#include <deque>

#include "agent/disk/keeper.h"
#include "agent/sampler/sample_chunk.h"

namespace jfrview {

// Only the sampler's thread uses it.
class SampleFiles {
 public:
  // Borrows both.
  SampleFiles(const AgentOptions& options, Keeper& keeper)
      : options_(options), keeper_(keeper), origin_(Uptime() - absl::Seconds(1)) {}

  // Gives whether it has begun a new chunk.
  StatusOr<bool> Write(const std::string& directory, const Round& round,
                       const std::optional<ProcessFacts>& facts, std::span<const TracedOpen> opens);
  void RemoveAll();

 private:
  struct Written {
    std::string path;
    uint64_t size = 0;
    // By Uptime().
    absl::Duration end;
  };

  bool NeedsNewChunk(const std::string& directory, SampleTime now) const;
  Status Flush(SampleTime now, bool is_last);
  void RemoveOld();

  const AgentOptions& options_;
  Keeper& keeper_;
  const absl::Duration origin_;
  uint64_t chunks_begun_ = 0;
  // Oldest first. The last is that of `chunk_`, if there is one.
  std::deque<Written> files_;
  std::optional<SampleChunk> chunk_;
  UniqueFd fd_;
};

}  // namespace jfrview
