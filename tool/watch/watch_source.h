// A source that is opened again and again, and that keeps its last data when there is no more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/time/time.h>

#include "parser/recording/preparation.h"
#include "parser/recording/source.h"
#include "tool/sources/process.h"

namespace jfrview {

struct SourceState {
  enum class Kind : uint8_t { kAtRest, kGrowing, kEnded };

  Kind kind = Kind::kAtRest;
  absl::Time end_of_data;
  // Why there is no newer data, as a sentence. Empty if nothing is known to be wrong.
  std::string trouble;
  // The trouble is only that of JDK 8 and 11 between two chunks.
  bool is_held_back = false;
};

class WatchedSource {
 public:
  static StatusOr<WatchedSource> Open(const std::string& word, const Budget& budget);

  // Looks for new data. True if an answer may now differ.
  bool Update(Preparation wanted, const Budget& budget);

  // Says that what a view wants is done less often than the refresh, if that is so.
  Notes NotesOn(Preparation wanted) const;

  // Its files are held open, so it can be read after the JVM has deleted them.
  const Source& source() const { return source_; }
  const SourceState& state() const { return state_; }
  bool is_file() const { return is_file_; }

 private:
  Status Reopen(Preparation preparation, const Budget& budget);
  bool UpdateJvm(Preparation wanted, const Budget& budget);
  bool UpdateFiles(const Budget& budget);

  std::string word_;
  std::optional<Process> process_;
  bool is_file_ = false;
  Source source_;
  SourceState state_;
  // Of the files, when they were last opened.
  std::string stamp_;
  // By Uptime().
  absl::Duration chunk_closed_ = -absl::InfiniteDuration();
  absl::Duration threads_dumped_ = -absl::InfiniteDuration();
  absl::Duration inspected_ = -absl::InfiniteDuration();
  absl::Duration old_objects_emitted_ = -absl::InfiniteDuration();
};

}  // namespace jfrview
