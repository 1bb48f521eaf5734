#include "query/decode/frame_search.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>

#include "query/values/java_names.h"

namespace jfrview {

namespace {

bool IsInJdkPackage(std::string_view stored_name) {
  constexpr std::string_view kPackages[] = {"java/", "javax/", "jdk/", "sun/", "com/sun/"};
  std::string name(stored_name.substr(0, kPackages[4].size()));
  std::ranges::replace(name, '.', '/');
  return std::ranges::any_of(kPackages, [&](auto package) { return name.starts_with(package); });
}

// Lambda classes and method handles have code that is in nobody's source.
bool IsHiddenMethod(const Datum& method) {
  const Datum type = method.Member("type");
  if (!type.Member("classLoader").is_null()) return method.Member("hidden").Integer() != 0;
  // Of the profilers that record no loaders, one marks no method as hidden, and one marks all.
  std::string storage;
  const std::string_view name = type.Member("name").String(storage).value_or("");
  return absl::StrContains(name, "$$Lambda") || absl::StrContains(name, "LambdaForm$") ||
         (name.starts_with("java/lang/invoke/") && name.ends_with("$Holder"));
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
  const std::string_view name = type.Member("name").String(storage).value_or("");
  return !name.empty() && !IsInJdkPackage(name);
}

}  // namespace

// Goes down one stack trace, from the top.
class FrameSearch::Walk {
 public:
  Walk(FrameSearch& search, FramePick pick) : search_(search), pick_(pick) {}

  // True once the search is over.
  bool Visit(const Datum& frame, uint64_t place) {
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
    return pick_ == FramePick::kCallee && !last.is_null() ? above_ : last;
  }

 private:
  FrameSearch& search_;
  FramePick pick_;
  bool has_matched_ = false;
  Datum above_;
};

bool FrameSearch::MethodFits(FramePick pick, const Datum& method) const {
  if (pick == FramePick::kMatching) return matches_(method);
  std::string storage;
  if (pick == FramePick::kNoConstructor || pick == FramePick::kApplicationNoConstructor) {
    if (method.Member("name").String(storage) == "<init>") return false;
    if (pick == FramePick::kNoConstructor) return true;
  }
  if (IsHiddenMethod(method)) return false;
  return pick == FramePick::kVisible || IsApplicationMethod(method);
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
    const auto judge = [&] { return MethodFits(pick, Datum(chunk_, *trace.method, frame)); };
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
  return {};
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

bool FrameSearch::Fits(FramePick pick, const Datum& frame) {
  if (pick == FramePick::kTop) return true;
  if (!frame.is_null() && std::exchange(frame_type_, &frame.type()) != &frame.type())
    method_field_ = frame.type().FindField("method");
  const Field* method = frame.is_null() ? nullptr : method_field_;
  const auto judge = [&] { return MethodFits(pick, frame.Member("method")); };
  if (method == nullptr || !method->pooled || method->array) return judge();
  return VerdictsOn(pick, *method).by_method.Get(frame.KeyOf(*method), judge) != 0;
}

}  // namespace jfrview
