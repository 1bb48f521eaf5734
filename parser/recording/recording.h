// Finding the chunks in a file or in a JVM's disk repository. Of sound ones, only headers are read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "base/budget.h"
#include "base/note.h"
#include "base/status.h"
#include "parser/format/chunk_bytes.h"
#include "parser/format/chunk_header.h"
#include "parser/format/chunk_location.h"
#include "parser/recording/chunk_cache.h"

namespace jfrview {

struct Recording {
  // Oldest first. Each has data and a valid header.
  std::vector<ChunkLocation> chunks;
  // What was left out, and why.
  Notes notes;
  // Never set inside a JVM.
  Mapper mapper = nullptr;
  // So that each pass of a request does not parse the metadata again.
  std::shared_ptr<ChunkCache> parsed = std::make_shared<ChunkCache>();
};

// The header at `offset`, of a chunk that is all there or of one that has no data yet.
StatusOr<ChunkHeader> ReadChunkHeader(const File& file, uint64_t offset);

// The chunks of a file, in stored order. One that is cut short is given up to its last whole flush,
// with a note. A DataError if none is readable.
StatusOr<Recording> FindChunks(const File& file, const std::string& path);
StatusOr<Recording> FindChunks(const std::string& path);

// Keeps a chunk that is in several files only where it is best: not suspect, and longest. Copies
// as good become its spares. What one file repeats whole stays, as the JDK counts it. Gives the
// number dropped.
size_t DropRepeatedChunks(std::vector<ChunkLocation>& chunks, const Budget& budget = Budget());

// Numbers the chunks as they stand, sorts them oldest first, and sets their origins and clocks.
// `now` is set if a JVM is still writing them.
void SortAndNumber(std::vector<ChunkLocation>& chunks, std::optional<absl::Time> now = {});

// The chunk in one file of a repository, with a note if it is cut short. None if there is nothing
// to read yet: the file is a placeholder, has had no flush, or is a .part that was not completed. A
// failure gives only the cause.
StatusOr<Recording> ReadRepositoryFile(const File& file, const std::string& path);

// The chunks of one process. It has several `directories` if its repository has moved and left the
// older chunks behind. Directories and files may vanish meanwhile. Fails only if the budget runs
// out.
// Its thread samples go to `samples`, unless that is null.
StatusOr<Recording> OpenRepository(std::span<const std::string> directories, const Budget& budget,
                                   Recording* samples = nullptr);

// The chunks of thread samples are kept apart from the JVM's, which alone decide what a window
// covers and how fresh the data is. Both are numbered together, before the first of these.
void MoveSamples(Recording& from, Recording& samples);
// The same for a store's summaries, which come out first.
void MoveSummaries(Recording& from, Recording& summaries);
Recording WithSamples(Recording recording, const Recording& samples);

uint64_t SizeOfChunks(std::span<const ChunkLocation> chunks);

// Moves the chunks and notes of `more` to the end of `all`.
void Append(Recording&& more, Recording& all);

// The note for a file, of several, that could not be read.
Note LeftOut(const Status& failure);

}  // namespace jfrview
