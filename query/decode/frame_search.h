// Picking one frame of a stack trace, such as the first that is application code.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "parser/format/datum.h"
#include "query/code/own_code.h"
#include "query/decode/stack_frames.h"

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

// For one chunk. It borrows that and `own_code`.
class FrameSearch {
 public:
  FrameSearch(Chunk& chunk, const OwnCode& own_code,
              std::function<bool(const Datum& method)> matches)
      : chunk_(chunk), own_code_(own_code), matches_(std::move(matches)), frames_(chunk) {}

  // Both give null if no frame fits. `frames` is the field of the trace's type that holds them.
  Datum Find(FramePick pick, const Datum& trace, const Field& frames);
  Datum Find(FramePick pick, const Type& trace_type, uint64_t key, const Field& frames);

  // For each key: 1 more than the code of that frame's method, or 0 if no frame fits.
  void FindMethods(FramePick pick, const Type& trace_type, std::span<const uint64_t> keys,
                   const Field& frames, uint32_t* codes);

  // The methods of the own frames of the stack trace with that key, the outermost first. Valid
  // until the next search.
  std::span<const uint32_t> FindPath(const Type& trace_type, uint64_t key, const Field& frames);
  // One walk down each stack trace then serves all picks of own code.
  void ExpectPaths() { expects_paths_ = true; }

  StackFrames& frames() { return frames_; }

 private:
  static constexpr size_t kPicks = static_cast<size_t>(FramePick::kCallee) + 1;

  // Both are 1 more, or 0 if no frame fits.
  struct Found {
    uint32_t place = 0;
    uint32_t method = 0;
  };
  // Of the searches that went far.
  struct Searches {
    const Field* frames = nullptr;
    KeyCodes traces;
    std::vector<Found> found;
  };

  // Each is found out when it is first needed.
  struct ClassFacts {
    std::optional<bool> has_loader;
    std::optional<bool> is_application;
    CodeRank rank = CodeRank::kJdk;
  };
  struct Own {
    Found Of(FramePick pick) const {
      return pick == FramePick::kEntry ? entry : (pick == FramePick::kCall ? call : site);
    }

    Found site;
    Found call;
    // These are set only if all frames were read. The path is in `paths_`.
    bool is_whole = false;
    Found entry;
    size_t path = 0;
    size_t path_size = 0;
  };

  Found Search(FramePick pick, const Type& trace_type, uint64_t key, const Field& frames);
  const Own& SearchOwn(bool needs_all, const Type& trace_type, uint64_t key, const Field& frames);
  // These are for the open trace. A pick gives 1 more than the place.
  Found FoundAt(uint32_t place) const {
    return {place, place == 0 ? 0 : frames_.method(place - 1) + 1};
  }
  uint32_t Pick(FramePick pick);
  OwnFrames WalkOwn(FramePick judged, bool needs_all);
  uint32_t PickBesideMatch(FramePick pick);

  // For the picks of own code it is 0 for a frame that does not count, and else 1 more than the
  // rank.
  uint8_t JudgeMethod(FramePick pick, const Datum& method);
  ClassFacts& FactsOf(const Datum& type);
  uint8_t Judge(FramePick pick, uint32_t code);

  Chunk& chunk_;
  const OwnCode& own_code_;
  std::function<bool(const Datum& method)> matches_;
  StackFrames frames_;
  // By their addresses.
  KeyCodes classes_;
  std::vector<ClassFacts> class_facts_;
  bool expects_paths_ = false;
  // For the stack traces with this field.
  const Field* own_frames_ = nullptr;
  KeyCodes own_traces_;
  std::vector<Own> owns_;
  std::vector<uint32_t> paths_;
  // By pick, and then by the method's code.
  std::vector<uint8_t> verdicts_[kPicks];
  std::unique_ptr<Searches> searches_[kPicks];
};

}  // namespace jfrview
