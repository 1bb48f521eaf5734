// The data is gzipped varints: the names, the frames of all stacks, their weights, and what
// coarsening has taken from each name.
#include "tool/pages/profile_data.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "base/saturating.h"
#include "tool/encoding/gzip.h"
#include "tool/encoding/leb128.h"
#include "tool/pages/html.h"
#include "tool/pages/page_stacks.h"

namespace jfrview {
namespace {

// What a browser unpacks, and draws without a long wait.
constexpr size_t kMostUnpacked = 12 << 20;
constexpr int kPackingLevel = 4;

enum class FrameKind : uint8_t { kOther, kJdk, kLibrary, kOwn };

FrameKind KindOfFrame(std::string_view name, const OwnCode& own_code) {
  const size_t dot = name.rfind('.');
  if (name.starts_with('[')) return FrameKind::kOther;
  // A native function.
  if (dot == std::string_view::npos || absl::StrContains(name, "::")) return FrameKind::kJdk;
  const CodeRank rank = own_code.RankOf(name.substr(0, dot));
  if (rank == CodeRank::kJdk) return FrameKind::kJdk;
  return rank == CodeRank::kOwn ? FrameKind::kOwn : FrameKind::kLibrary;
}

void AppendWeights(const PageStacks::Stack& stack, bool with_events, std::string& out) {
  AppendLeb128(stack.weights.size(), out);
  for (const auto& [slot, seen] : stack.weights) {
    AppendLeb128(slot, out);
    AppendLeb128(SaturatingCast(std::round(seen.amount)), out);
    if (with_events) AppendLeb128(SaturatingCast(seen.events), out);
  }
}

struct EncodedStacks {
  EncodedStacks(const PageStacks& all, const Profile& profile, const OwnCode& own_code) {
    // Only the names that are used go into the page.
    std::vector<uint32_t> codes(all.names + std::size(PageStacks::kExtraNames));
    for (const auto* stacks : {&all.stacks, &all.lost}) {
      for (const PageStacks::Stack& stack : *stacks) {
        for (const uint32_t name : stack.frames) codes[name] = 1;
      }
    }
    AppendLeb128(std::ranges::count(codes, 1), names);
    for (size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] == 0) continue;
      codes[i] = name_count++;
      const std::string_view name =
          i < all.names ? profile.names[i] : PageStacks::kExtraNames[i - all.names];
      names += static_cast<char>(all.is_table ? FrameKind::kOther : KindOfFrame(name, own_code));
      AppendLeb128(name.size(), names);
      names += name;
    }
    AppendLeb128(all.stacks.size(), tree);
    for (size_t place = 0; place < all.stacks.size(); ++place) {
      const size_t shared = SharedFrames(all.stacks, place);
      const auto added = std::span(all.stacks[place].frames).subspan(shared);
      AppendLeb128(shared, tree);
      AppendLeb128(added.size(), tree);
      for (const uint32_t name : added) AppendLeb128(codes[name], tree);
      frame_count += added.size();
    }
    for (const PageStacks::Stack& stack : all.stacks) AppendWeights(stack, true, tree);
    AppendLeb128(all.lost.size(), lost);
    for (const PageStacks::Stack& stack : all.lost) {
      AppendLeb128(codes[stack.frames.front()], lost);
      AppendWeights(stack, false, lost);
    }
  }

  size_t size() const { return names.size() + tree.size() + lost.size(); }

  std::string names;
  std::string tree;
  std::string lost;
  uint32_t name_count = 0;
  size_t frame_count = 0;
};

}  // namespace

ProfileData RenderProfileData(const Profile& profile, const OwnCode& own_code, const TimeAxis* axis,
                              size_t room) {
  constexpr size_t kAroundData = 400;
  const PageStacks whole = PageStacks::Of(profile, axis);
  std::optional<PageStacks> coarse;
  std::string packed;
  for (size_t most_frames = SIZE_MAX, most_names = SIZE_MAX;;) {
    const EncodedStacks encoded(coarse ? *coarse : whole, profile, own_code);
    double excess = static_cast<double>(encoded.size()) / kMostUnpacked;
    if (excess <= 1) {
      packed =
          absl::Base64Escape(Gzipped(encoded.names + encoded.tree + encoded.lost, kPackingLevel));
      excess = static_cast<double>(packed.size() + kAroundData) / static_cast<double>(room);
    }
    if (excess <= 1 || most_names == 0) break;
    const auto fewer = [&](size_t most, size_t count) {
      return static_cast<size_t>(static_cast<double>(std::min(most, count)) * 0.7 / excess);
    };
    // A name that is lost cannot be searched for, so frames go first. Names pack far better.
    if (!whole.is_table && most_frames > 0 &&
        (!coarse || encoded.tree.size() > encoded.names.size() / 8 + encoded.lost.size() / 2)) {
      most_frames = fewer(most_frames, encoded.frame_count);
    } else {
      most_names = fewer(most_names, encoded.name_count);
    }
    coarse = whole.Coarsened(most_frames, most_names);
  }
  std::string_view unit = profile.unit();
  if (unit.empty())
    unit = profile.type == "cpu" || profile.type.starts_with("hot-") ? "samples" : "events";
  return {HtmlJson("stacks",
                   fmt::format(
                       R"({{"unit":"{}","steps":{},"hasSteps":{},"compared":{},"seconds":[{},{}],)"
                       R"("isCoarse":{},"hasLostNames":{},"data":"{}"}})",
                       unit, axis != nullptr ? axis->steps() : 0, profile.has_steps,
                       profile.is_comparison, profile.seconds[0], profile.seconds[1],
                       coarse.has_value(), coarse && coarse->has_lost_names, packed)),
          coarse.has_value()};
}

}  // namespace jfrview
