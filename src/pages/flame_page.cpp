#include "pages/flame_page.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/saturating.h"
#include "base/text.h"
#include "pages/assets.h"
#include "pages/flame_tree.h"
#include "views/data_formats.h"
#include "views/value_format.h"

namespace jfrview {
namespace {

// About 1 MB of page for each of the two trees.
constexpr size_t kMostNodes = 50'000;

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// flame.js reads this.
class FlameData {
 public:
  explicit FlameData(const Profile& profile)
      : profile_(profile), places_(profile.names.size(), -1) {}

  std::string Json() {
    std::array<Observation, 2> total;
    for (const Profile::Stack& stack : profile_.stacks) {
      for (size_t side = 0; side < 2; ++side) total[side].Add(stack.seen[side]);
    }
    const std::string normal = Tree(false);
    const std::string inverted = Tree(true);
    std::string_view unit = profile_.unit();
    if (unit.empty()) unit = profile_.type == "cpu" ? "samples" : "events";
    const std::string json = fmt::format(
        R"({{"unit":"{}","compared":{},"seconds":[{},{}],"total":[{}],"names":[{}],"normal":{},"inverted":{}}})",
        unit, profile_.is_comparison, profile_.seconds[0], profile_.seconds[1], Weights(total),
        absl::StrJoin(names_, ","), normal, inverted);
    // Nothing in it can then end the element that holds it.
    return absl::StrReplaceAll(json, {{"<", "\\u003c"}});
  }

 private:
  // After; and in a comparison, before and whether the change is within noise.
  std::string Weights(std::array<Observation, 2> seen) const {
    const auto whole = [&](size_t side) { return SaturatingCast(seen[side].amount); };
    if (!profile_.is_comparison) return std::to_string(whole(Profile::kAfter));
    for (size_t side = 0; side < 2; ++side) seen[side].seconds = profile_.seconds[side];
    return fmt::format("{},{},{:d}", whole(Profile::kAfter), whole(Profile::kBefore),
                       IsWithinNoise(seen[Profile::kBefore], seen[Profile::kAfter]));
  }

  std::string Tree(bool inverted) {
    const FlameTree tree = FlameTree::Of(profile_, inverted, kMostNodes);
    const auto add = [this](std::string* out, const FlameTree::Node& node) {
      int& place = places_[node.name];
      if (place < 0) {
        place = static_cast<int>(names_.size());
        names_.push_back(JsonString(profile_.names[node.name]));
      }
      *out += fmt::format("{},{},{}", place, node.depth, Weights(node.seen));
    };
    return fmt::format(R"({{"whole":{},"nodes":[{}]}})", tree.is_whole,
                       absl::StrJoin(tree.nodes, ",", add));
  }

  const Profile& profile_;
  // Only the names that a node has go into the page.
  std::vector<int> places_;
  std::vector<std::string> names_;
};

}  // namespace

std::string RenderFlamePage(const Profile& profile, std::string_view source,
                            const absl::TimeZone& zone) {
  std::string about = HtmlText(source);
  if (profile.span) {
    const auto [start, end] = *profile.span;
    about += fmt::format(" · {} · {}",
                         absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixNanos(start), zone),
                         FormatDuration(SaturatingSubtract(end, start)));
  }
  std::string notes;
  for (const Note& note : profile.notes)
    notes += fmt::format("<li>{}</li>", HtmlText(note.message));
  // One pass, so that nothing from the recording is taken for a slot.
  return absl::StrReplaceAll(Asset("flame.html"), {{"{{title}}", HtmlText(profile.title)},
                                                   {"{{about}}", about},
                                                   {"{{notes}}", notes},
                                                   {"{{style}}", Asset("page.css")},
                                                   {"{{data}}", FlameData(profile).Json()},
                                                   {"{{script}}", Asset("flame.js")}});
}

}  // namespace jfrview
