#include "query/decode/frame_search.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>

#include "query/code/known_packages.h"
#include "query/values/java_names.h"

namespace jfrview {

namespace {

std::string ClassNameIn(const Datum& type) {
  std::string storage;
  return JavaClassName(type.Member("name").String(storage).value_or(""));
}

// Lambda classes and method handles have code that is in nobody's source.
bool IsHiddenMethod(const Datum& method) {
  const Datum type = method.Member("type");
  if (!type.Member("classLoader").is_null()) return method.Member("hidden").Integer() != 0;
  // Of the profilers that record no loaders, one marks no method as hidden, and one marks all.
  return IsHiddenClass(ClassNameIn(type));
}

bool IsApplicationMethod(const Datum& method) {
  std::string storage;
  if (IsNativeFunction(method.Member("descriptor").String(storage).value_or(""))) return false;
  const Datum type = method.Member("type");
  const Datum loader = type.Member("classLoader");
  const std::optional<std::string> kind = loader.Member("type").Member("name").String();
  // Whatever a JDK calls its boot loader, it is the one without a class.
  if (!loader.is_null() && (!kind || kind->ends_with("$PlatformClassLoader"))) return false;
  if (kind && !kind->ends_with("$ExtClassLoader") && !kind->ends_with("DelegatingClassLoader"))
    return true;
  // Other profilers record no loaders. The two above load classes of the JDK, and may load others.
  const std::string name = ClassNameIn(type);
  return !name.empty() && !IsJdkClass(name);
}

}  // namespace

// Goes down one stack trace, from the top.
class FrameSearch::Walk {
 public:
  Walk(FrameSearch& search, FramePick pick) : search_(search), pick_(pick) {}

  // True once the search is over.
  bool Visit(const Datum& frame, uint64_t place) {
    if (IsAboutOwnCode(pick_)) return VisitForOwnCode(frame, place);
    if (pick_ <= FramePick::kMatching) return search_.Fits(pick_, frame);
    if (place == 0) {
      has_matched_ = false;
      above_ = {};
    }
    if (search_.Fits(FramePick::kMatching, frame)) {
      has_matched_ = true;
      return pick_ == FramePick::kCallee;
    }
    if (!search_.Fits(FramePick::kVisible, frame)) return false;
    above_ = frame;
    return has_matched_;
  }

  // `last` is the frame at which it was over; null if it never was.
  Datum Result(const Datum& last) const {
    if (IsAboutOwnCode(pick_))
      return pick_ == FramePick::kEntry ? own_.entry()
                                        : (pick_ == FramePick::kCall ? own_.call() : own_.site());
    return pick_ == FramePick::kCallee && !last.is_null() ? above_ : last;
  }
  std::vector<Datum> path() const { return own_.path(); }

 private:
  bool VisitForOwnCode(const Datum& frame, uint64_t place) {
    if (place == 0) own_ = {};
    const size_t verdict =
        search_.Judge(pick_ == FramePick::kOwnNoConstructor ? pick_ : FramePick::kOwn, frame);
    if (verdict != 0) own_.Add(frame, static_cast<CodeRank>(verdict - 1));
    return own_.rank() == CodeRank::kOwn && pick_ != FramePick::kEntry &&
           pick_ != FramePick::kOwnPath;
  }

  FrameSearch& search_;
  FramePick pick_;
  bool has_matched_ = false;
  Datum above_;
  OwnFrames<Datum> own_;
};

size_t FrameSearch::JudgeMethod(FramePick pick, const Datum& method) const {
  if (pick == FramePick::kMatching) return matches_(method) ? 1 : 0;
  std::string storage;
  if (pick == FramePick::kNoConstructor || pick == FramePick::kApplicationNoConstructor ||
      pick == FramePick::kOwnNoConstructor) {
    if (method.Member("name").String(storage) == "<init>") return 0;
    if (pick == FramePick::kNoConstructor) return 1;
  }
  if (IsHiddenMethod(method)) return 0;
  if (pick == FramePick::kVisible) return 1;
  if (!IsApplicationMethod(method)) return IsAboutOwnCode(pick) ? 1 : 0;
  return 1 + (IsAboutOwnCode(pick)
                  ? static_cast<size_t>(own_code_.RankOf(ClassNameIn(method.Member("type"))))
                  : 0);
}

std::optional<PlainTrace> PlainTrace::Of(const Type& trace, const Field& frames,
                                         const Field& method) {
  using Action = SkipStep::Action;
  const Layout& layout = trace.layout;
  if (layout.size() != 2 || layout[0].action != Action::kBytes ||
      layout[1].action != Action::kVarintArray || &frames != &trace.fields.back() ||
      frames.pooled || &method != frames.type->fields.data() || frames.type->is_wrapper ||
      !method.pooled || method.array)
    return std::nullopt;
  return PlainTrace{&trace, &method, layout[0].count, layout[1].count};
}

bool FrameSearch::FindMethodNearTop(FramePick pick, const PlainTrace& trace, uint64_t key,
                                    uint64_t& method) {
  constexpr uint64_t kNearTop = 4;
  const ByteReader head = chunk_.pools().FindHead(*trace.type, key);
  if (!head.ok()) return false;
  // With the slack, even the last varints are read a word at a time.
  ByteReader in({head.position(), head.left() + Arena::kSlack});
  in.Take(trace.leading_bytes);
  for (uint64_t left = std::min(in.Varint(), kNearTop); left > 0; --left) {
    const ByteReader frame = in;
    method = in.Varint();
    if (in.left() < Arena::kSlack) break;
    const auto judge = [&] { return JudgeMethod(pick, Datum(chunk_, *trace.method, frame)); };
    if (pick == FramePick::kTop ||
        VerdictsOn(pick, *trace.method).by_method.Get(method, judge) != 0)
      return true;
    in.SkipVarints(trace.varints_in_frame - 1);
  }
  return false;
}

Datum FrameSearch::Find(FramePick pick, const Datum& trace, const Field& frames) {
  Walk walk(*this, pick);
  Datum::Elements items = trace.Member(frames).elements();
  for (uint64_t place = 0; items.left() > 0; ++place) {
    if (const Datum frame = items.Next(); walk.Visit(frame, place)) return walk.Result(frame);
  }
  return walk.Result({});
}

Datum FrameSearch::Find(FramePick pick, const Type& trace_type, uint64_t key, const Field& frames) {
  constexpr int kFar = 2;
  if (pick != FramePick::kTop && !found_.empty()) {
    if (const auto known = found_.find({pick, &frames, key}); known != found_.end())
      return known->second;
  }
  int tried = 0;
  Walk walk(*this, pick);
  const Datum frame = walk.Result(
      Datum::FirstItem(chunk_, trace_type, key, frames, [&](const Datum& one, uint64_t place) {
        ++tried;
        return walk.Visit(one, place);
      }));
  if (tried > kFar) found_.emplace(std::tuple(pick, &frames, key), frame);
  return frame;
}

FrameSearch::Verdicts& FrameSearch::VerdictsOn(FramePick pick, const Field& method) {
  Verdicts& verdicts = verdicts_[static_cast<size_t>(pick)];
  if (verdicts.method != &method) verdicts = {&method};
  return verdicts;
}

std::vector<Datum> FrameSearch::FindPath(const Type& trace_type, uint64_t key,
                                         const Field& frames) {
  Walk walk(*this, FramePick::kOwnPath);
  Datum::FirstItem(chunk_, trace_type, key, frames,
                   [&](const Datum& one, uint64_t place) { return walk.Visit(one, place); });
  return walk.path();
}

size_t FrameSearch::Judge(FramePick pick, const Datum& frame) {
  if (pick == FramePick::kTop) return 1;
  if (!frame.is_null() && std::exchange(frame_type_, &frame.type()) != &frame.type())
    method_field_ = frame.type().FindField("method");
  const Field* method = frame.is_null() ? nullptr : method_field_;
  const auto judge = [&] { return JudgeMethod(pick, frame.Member("method")); };
  if (method == nullptr || !method->pooled || method->array) return judge();
  return VerdictsOn(pick, *method).by_method.Get(frame.KeyOf(*method), judge);
}

}  // namespace jfrview
