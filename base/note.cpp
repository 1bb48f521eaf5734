#include "base/note.h"

#include "base/lists.h"

namespace jfrview {

std::string_view NameOf(NoteCode code) {
  using enum NoteCode;
  // clang-format off
  switch (code) {
    case kDamaged: return "damaged";
    case kGap: return "gap";
    case kMaxsize: return "maxsize";
    case kStale: return "stale";
    case kUnfinished: return "unfinished";
    case kTypeConflict: return "type-conflict";
    case kWithheld: return "withheld";
    case kThrottled: return "throttled";
    case kUndercounted: return "undercounted";
    case kOtherSampler: return "other-sampler";
    case kLostEvents: return "lost-events";
    case kFailed: return "failed";
    case kEstimate: return "estimate";
    case kClock: return "clock";
    case kFewSamples: return "few-samples";
    case kSampler: return "sampler";
    case kAge: return "age";
    case kNoData: return "no-data";
    case kBeforeWindow: return "before-window";
    case kAfterWindow: return "after-window";
    case kJoined: return "joined";
    case kSeveral: return "several";
    case kRepeated: return "repeated";
    case kNoEventType: return "no-event-type";
    case kNoField: return "no-field";
    case kNoEvents: return "no-events";
    case kNoMatch: return "no-match";
    case kNoThread: return "no-thread";
    case kSwitchedOff: return "switched-off";
    case kRemark: return "remark";
    case kLive: return "live";
    case kLimit: return "limit";
    case kFiltered: return "filtered";
    case kCompared: return "compared";
    case kRates: return "rates";
    case kNoChange: return "no-change";
    case kUnchecked: return "unchecked";
    case kInMetadata: return "in-metadata";
    case kVitalSigns: return "vital-signs";
    case kSeldom: return "seldom";
    case kSecrets: return "secrets";
    case kUnresolved: return "unresolved";
    case kAmbiguous: return "ambiguous";
    case kFollowing: return "following";
    case kEnded: return "ended";
    case kPermission: return "permission";
    case kStopped: return "stopped";
    case kUnseen: return "unseen";
    case kHistory: return "history";
  }
  // clang-format on
  return "";
}

bool MeansPartial(NoteCode code) {
  using enum NoteCode;
  constexpr NoteCode kPartial[] = {kDamaged,      kGap,          kMaxsize,    kStale,
                                   kUnfinished,   kTypeConflict, kWithheld,   kThrottled,
                                   kUndercounted, kOtherSampler, kLostEvents, kFailed};
  return IsIn(kPartial, code);
}

}  // namespace jfrview
