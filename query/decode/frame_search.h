// Picking one frame of a stack trace, such as the first that is application code.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>

#include <absl/container/flat_hash_map.h>

#include "parser/format/datum.h"
#include "query/code/own_code.h"
#include "query/decode/key_memo.h"

namespace jfrview {

enum class FramePick : uint8_t {
  kNone,
  kTop,
  kVisible,
  kNoConstructor,
  kApplication,
  kApplicationNoConstructor,
  // By OwnFrames. The second passes over constructors, and the last stands for several frames.
  kOwn,
  kOwnNoConstructor,
  kEntry,
  kCall,
  kOwnPath,
  // The first that the option `stack` matches, and the nearest visible ones below and above it that
  // the option does not match.
  kMatching,
  kCaller,
  kCallee,
};

inline bool IsAboutOwnCode(FramePick pick) {
  return pick >= FramePick::kOwn && pick <= FramePick::kOwnPath;
}

// How all known writers store a stack trace: some bytes, and then frames of a few varints each, of
// which the first is the key of the method.
struct PlainTrace {
  // Empty unless `trace` and its fields are like that.
  static std::optional<PlainTrace> Of(const Type& trace, const Field& frames, const Field& method);

  const Type* type;
  const Field* method;
  size_t leading_bytes;
  size_t varints_in_frame;
};

// For one chunk. It borrows that and `own_code`.
class FrameSearch {
 public:
  FrameSearch(Chunk& chunk, const OwnCode& own_code,
              std::function<bool(const Datum& method)> matches)
      : chunk_(chunk), own_code_(own_code), matches_(std::move(matches)) {}

  // Both give null if no frame fits. `frames` is the field of the trace's type that holds them.
  Datum Find(FramePick pick, const Datum& trace, const Field& frames);
  Datum Find(FramePick pick, const Type& trace_type, uint64_t key, const Field& frames);

  // The own frames of the stack trace with that key, the outermost first.
  std::vector<Datum> FindPath(const Type& trace_type, uint64_t key, const Field& frames);
  // Sets `method` to the key of the method in that frame; false unless it is one of the top few.
  // This is the inner loop of most views about code, and an optional would stall it: GCC writes one
  // in two parts and reads it as one.
  bool FindMethodNearTop(FramePick pick, const PlainTrace& trace, uint64_t key, uint64_t& method);

 private:
  struct Verdicts {
    const Field* method = nullptr;
    KeyMemo by_method;
  };

  Verdicts& VerdictsOn(FramePick pick, const Field& method);
  class Walk;

  // For the picks of own code it is 0 for a frame that does not count, and else 1 more than the
  // rank.
  size_t JudgeMethod(FramePick pick, const Datum& method) const;
  size_t Judge(FramePick pick, const Datum& frame);
  bool Fits(FramePick pick, const Datum& frame) { return Judge(pick, frame) != 0; }

  Chunk& chunk_;
  const OwnCode& own_code_;
  std::function<bool(const Datum& method)> matches_;
  // By pick.
  Verdicts verdicts_[static_cast<size_t>(FramePick::kMatching) + 1];
  // The type of the last frame, and its field for the method.
  const Type* frame_type_ = nullptr;
  const Field* method_field_ = nullptr;
  // Of the searches that went far.
  absl::flat_hash_map<std::tuple<FramePick, const Field*, uint64_t>, Datum> found_;
};

}  // namespace jfrview
