// The files of the option `keep`: jfrview-START_PID_N.jfr. The digits of N are the microseconds of
// the start (6), a checksum of the service (8), and the Ending (1).
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "base/unique_fd.h"
#include "parser/format/chunk_location.h"
#include "store/retention.h"

namespace jfrview {

struct KeptFile {
  bool has_data() const;

  std::string path;
  // The file is not deleted while this is open.
  UniqueFd lock;
};

// Creates `directory` if need be, and an empty file in it for this JVM's recording.
StatusOr<KeptFile> ClaimKeptFile(const std::string& directory, const std::string& service);

// Says in the file's name how its JVM has ended.
void MarkEnding(KeptFile& file, Ending ending);

bool IsKeptFileOfFailure(std::string_view name);

// Those that no live JVM holds; a run has no service unless that is `service`. It deletes any that
// a dead JVM has left empty.
std::vector<DeadRecording> FindKeptFiles(const std::string& directory, const std::string& service);

// Appends the newest of these chunks, as far as an exit has time for. If that fails, the file stays
// as JFR has written it.
void AppendSamples(const KeptFile& file, std::span<const ChunkLocation> samples);

}  // namespace jfrview
