#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace jfrview {

// docs/output.md lists those that scripts can meet.
enum class NoteCode : uint8_t {
  kDamaged,
  kGap,
  kMaxsize,
  kStale,
  kUnfinished,
  kTypeConflict,
  kWithheld,
  kThrottled,
  kUndercounted,
  kOtherSampler,
  kLostEvents,
  kFailed,
  kEstimate,
  kClock,
  kFewSamples,
  kSampler,
  kAge,
  kNoData,
  kBeforeWindow,
  kAfterWindow,
  kJoined,
  kSeveral,
  kRepeated,
  kNoEventType,
  kNoField,
  kNoEvents,
  kNoMatch,
  kNoThread,
  kSwitchedOff,
  kRemark,
  kLive,
  kLimit,
  kFiltered,
  kCompared,
  kRates,
  kNoChange,
  kUnchecked,
  kInMetadata,
  kVitalSigns,
  kSeldom,
  kSecrets,
  kUnresolved,
  kAmbiguous,
  kFollowing,
  kEnded,
  kPermission,
  kStopped,
  kUnseen,
  kHistory,
};

// The code as scripts see it, which never changes: "damaged", "no-data", ...
std::string_view NameOf(NoteCode code);

// Whether an answer with such a note lacks some of the data that was asked for.
bool MeansPartial(NoteCode code);

// Something that the reader of an answer must know to trust it.
struct Note {
  NoteCode code;
  std::string message;
  // It comes and goes on a JVM that is well, so it must not change the shape of an answer.
  bool is_routine = false;

  friend bool operator==(const Note&, const Note&) = default;
};

using Notes = std::vector<Note>;

inline void MakePrintable(Notes& notes) {
  for (Note& note : notes) note.message = Printable(note.message);
}

}  // namespace jfrview
