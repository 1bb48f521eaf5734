// The watchers' way to the engine, and to the JVM's data.
#pragma once

#include <optional>

#include "agent/engine/engine.h"
#include "store/summaries.h"

namespace jfrview {

// What triage has found, and in which data.
struct Examination {
  std::vector<Finding> findings;
  // With the thread samples.
  int64_t end = 0;
  int64_t end_of_events = 0;
  std::vector<ChunkLocation> chunks;
  std::vector<ChunkLocation> samples;
};

class Examiner {
 public:
  // Borrows `engine`.
  explicit Examiner(Engine& engine) : engine_(engine) {}

  // Drafts the warnings from `from` on, or else those of triage's usual window and of the history.
  // It pauses the JVM only with `refresh`, and only on JDK 8 and 11.
  StatusOr<Examination> Screen(std::optional<int64_t> from, bool refresh);
  // The same triage that jcmd would get.
  StatusOr<Examination> Diagnose();
  // The first minute from `from` on that the recording has in full. It sets `jvm.start`.
  StatusOr<std::optional<Minute>> Summarize(int64_t from, Subject& jvm);

 private:
  Engine& engine_;
};

}  // namespace jfrview
