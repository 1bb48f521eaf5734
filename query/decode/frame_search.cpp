#include "query/decode/frame_search.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>

#include "query/code/known_packages.h"
#include "query/values/java_names.h"

namespace jfrview {

namespace {

constexpr uint8_t kUnjudged = UINT8_MAX;

bool IsApplicationClass(const Datum& loader, const std::string& name) {
  const std::optional<std::string> kind = loader.Member("type").Member("name").String();
  // Whatever a JDK calls its boot loader, it is the one without a class.
  if (!loader.is_null() && (!kind || kind->ends_with("$PlatformClassLoader"))) return false;
  if (kind && !kind->ends_with("$ExtClassLoader") && !kind->ends_with("DelegatingClassLoader"))
    return true;
  // Other profilers record no loaders. The two above load classes of the JDK, and may load others.
  return !name.empty() && !IsJdkClass(name);
}

std::string ClassNameIn(const Datum& type) {
  std::string storage;
  return JavaClassName(type.Member("name").String(storage).value_or(""));
}

}  // namespace

FrameSearch::ClassFacts& FrameSearch::FactsOf(const Datum& type) {
  const uint32_t code =
      classes_.CodeOf(type.is_constant() ? reinterpret_cast<uintptr_t>(type.address()) : 0);
  class_facts_.resize(classes_.size());
  // The address of what an event spells out says nothing.
  if (!type.is_constant()) class_facts_[code] = {};
  return class_facts_[code];
}

uint8_t FrameSearch::JudgeMethod(FramePick pick, const Datum& method) {
  if (pick == FramePick::kMatching) return matches_(method) ? 1 : 0;
  std::string storage;
  if (pick == FramePick::kNoConstructor || pick == FramePick::kApplicationNoConstructor ||
      pick == FramePick::kOwnNoConstructor) {
    if (method.Member("name").String(storage) == "<init>") return 0;
    if (pick == FramePick::kNoConstructor) return 1;
  }
  const Datum type = method.Member("type");
  ClassFacts& facts = FactsOf(type);
  if (!facts.has_loader) facts.has_loader = !type.Member("classLoader").is_null();
  // Lambda classes and method handles have code that is in nobody's source. Of the profilers that
  // record no loaders, one marks no method as hidden, and one marks all.
  if (*facts.has_loader ? method.Member("hidden").Integer() != 0 : IsHiddenClass(ClassNameIn(type)))
    return 0;
  if (pick == FramePick::kVisible) return 1;
  if (!facts.is_application) {
    const std::string name = ClassNameIn(type);
    facts.is_application = IsApplicationClass(type.Member("classLoader"), name);
    if (*facts.is_application) facts.rank = own_code_.RankOf(name);
  }
  if (!*facts.is_application ||
      IsNativeFunction(method.Member("descriptor").String(storage).value_or("")))
    return IsAboutOwnCode(pick) ? 1 : 0;
  return 1 + (IsAboutOwnCode(pick) ? static_cast<uint8_t>(facts.rank) : 0);
}

[[gnu::always_inline]] inline uint8_t FrameSearch::Judge(FramePick pick, uint32_t code) {
  std::vector<uint8_t>& verdicts = verdicts_[static_cast<size_t>(pick)];
  if (code >= verdicts.size()) [[unlikely]]
    verdicts.resize(2 * size_t{frames_.method_count()}, kUnjudged);
  if (verdicts[code] == kUnjudged) [[unlikely]]
    verdicts[code] = JudgeMethod(pick, frames_.MethodOf(code));
  return verdicts[code];
}

uint32_t FrameSearch::Pick(FramePick pick) {
  if (pick == FramePick::kTop) return frames_.Has(0) ? 1 : 0;
  if (IsAboutOwnCode(pick)) {
    const OwnFrames own = WalkOwn(pick == FramePick::kOwnNoConstructor ? pick : FramePick::kOwn,
                                  pick == FramePick::kEntry);
    if (pick == FramePick::kEntry) return own.entry();
    return pick == FramePick::kCall ? own.call() : own.site();
  }
  if (pick > FramePick::kMatching) return PickBesideMatch(pick);
  for (uint32_t place = 0; frames_.Has(place); ++place) {
    if (Judge(pick, frames_.method(place)) != 0) return place + 1;
  }
  return 0;
}

OwnFrames FrameSearch::WalkOwn(FramePick judged, bool needs_all) {
  if (needs_all) frames_.Methods(SIZE_MAX);
  OwnFrames own;
  for (uint32_t place = 0; frames_.Has(place);) {
    std::vector<uint8_t>& all = verdicts_[static_cast<size_t>(judged)];
    if (all.size() < frames_.method_count())
      all.resize(2 * size_t{frames_.method_count()}, kUnjudged);
    const uint8_t* const verdicts = all.data();
    for (const uint32_t method : frames_.read().subspan(place)) {
      ++place;
      uint8_t verdict = verdicts[method];
      if (verdict == kUnjudged) [[unlikely]]
        verdict = all[method] = JudgeMethod(judged, frames_.MethodOf(method));
      if (verdict != 0) own.Add(place, static_cast<CodeRank>(verdict - 1));
      if (own.rank() == CodeRank::kOwn && !needs_all) return own;
    }
  }
  return own;
}

const FrameSearch::Own& FrameSearch::SearchOwn(bool needs_all, const Type& trace_type, uint64_t key,
                                               const Field& frames) {
  if (std::exchange(own_frames_, &frames) != &frames) {
    own_traces_ = {};
    owns_.clear();
  }
  const uint32_t code = own_traces_.CodeOf(key);
  if (code < owns_.size() && (owns_[code].is_whole || !needs_all)) return owns_[code];
  needs_all |= expects_paths_;
  frames_.Open(trace_type, key, frames);
  const OwnFrames own = WalkOwn(FramePick::kOwn, needs_all);
  Own found{FoundAt(own.site()), FoundAt(own.call()), needs_all, FoundAt(own.entry()),
            paths_.size()};
  const uint8_t* const verdicts = verdicts_[static_cast<size_t>(FramePick::kOwn)].data();
  const uint32_t* const methods = frames_.read().data();
  const uint32_t outermost = own.rank() == CodeRank::kLibrary ? own.site() : own.entry();
  for (uint32_t place = outermost; needs_all && place != 0 && place >= own.site(); --place) {
    const uint8_t verdict = verdicts[methods[place - 1]];
    if (verdict != 0 && own.IsOnPath(place, static_cast<CodeRank>(verdict - 1)))
      paths_.push_back(methods[place - 1]);
  }
  found.path_size = paths_.size() - found.path;
  owns_.resize(own_traces_.size());
  return owns_[code] = found;
}

uint32_t FrameSearch::PickBesideMatch(FramePick pick) {
  bool has_matched = false;
  uint32_t above = 0;
  for (uint32_t place = 0; frames_.Has(place); ++place) {
    if (Judge(FramePick::kMatching, frames_.method(place)) != 0) {
      if (pick == FramePick::kCallee) return above;
      has_matched = true;
    } else if (Judge(FramePick::kVisible, frames_.method(place)) != 0) {
      above = place + 1;
      if (has_matched) return above;
    }
  }
  return 0;
}

FrameSearch::Found FrameSearch::Search(FramePick pick, const Type& trace_type, uint64_t key,
                                       const Field& frames) {
  constexpr size_t kFar = 3;
  if (IsAboutOwnCode(pick) && pick != FramePick::kOwnNoConstructor)
    return SearchOwn(pick == FramePick::kEntry, trace_type, key, frames).Of(pick);
  std::unique_ptr<Searches>& searches = searches_[static_cast<size_t>(pick)];
  if (searches != nullptr && searches->frames == &frames) {
    if (const uint32_t known = searches->traces.Find(key); known != CodeTable::kNone)
      return searches->found[known];
  }
  frames_.Open(trace_type, key, frames);
  const Found found = FoundAt(Pick(pick));
  if (frames_.read().size() <= kFar) return found;
  if (searches == nullptr) searches = std::make_unique<Searches>(&frames);
  if (searches->frames == &frames) {
    searches->traces.Add(key);
    searches->found.push_back(found);
  }
  return found;
}

Datum FrameSearch::Find(FramePick pick, const Datum& trace, const Field& frames) {
  frames_.Open(trace, frames);
  const uint32_t place = Pick(pick);
  return place != 0 ? frames_.frame(place - 1) : Datum();
}

Datum FrameSearch::Find(FramePick pick, const Type& trace_type, uint64_t key, const Field& frames) {
  const uint32_t place = Search(pick, trace_type, key, frames).place;
  if (place == 0) return {};
  frames_.Open(trace_type, key, frames);
  return frames_.Has(place - 1) ? frames_.frame(place - 1) : Datum();
}

// Nearly every sample has a stack trace of its own, somewhere among thousands. Fetching several at
// once overlaps the cache misses, which otherwise take a quarter of the time.
void FrameSearch::FindMethods(FramePick pick, const Type& trace_type,
                              std::span<const uint64_t> keys, const Field& frames,
                              uint32_t* codes) {
  constexpr size_t kAtOnce = 64;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i % kAtOnce == 0)
      chunk_.pools().Prefetch(trace_type, keys.subspan(i, std::min(kAtOnce, keys.size() - i)));
    if (i > 0 && keys[i] == keys[i - 1]) {
      codes[i] = codes[i - 1];
      continue;
    }
    const uint32_t top = pick <= FramePick::kVisible
                             ? frames_.TopMethod(trace_type, keys[i], frames)
                             : StackFrames::kUnsure;
    const bool fits =
        top != StackFrames::kUnsure && (pick == FramePick::kTop || Judge(pick, top) != 0);
    codes[i] = fits ? top + 1 : Search(pick, trace_type, keys[i], frames).method;
  }
}

std::span<const uint32_t> FrameSearch::FindPath(const Type& trace_type, uint64_t key,
                                                const Field& frames) {
  const Own& own = SearchOwn(true, trace_type, key, frames);
  return std::span(paths_).subspan(own.path, own.path_size);
}

}  // namespace jfrview
