#include "tool/pages/flame_page.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/saturating.h"
#include "tool/pages/assets.h"
#include "tool/pages/flame_tree.h"
#include "tool/pages/html.h"
#include "views/render/json_format.h"

namespace jfrview {
namespace {

// About 1 MB of page for each of the two trees.
constexpr size_t kMostNodes = 50'000;

// flame.js reads this.
class FlameData {
 public:
  FlameData(const Profile& profile, size_t most_nodes)
      : profile_(profile), most_nodes_(most_nodes), places_(profile.names.size(), -1) {}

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
    const FlameTree tree = FlameTree::Of(profile_, inverted, most_nodes_);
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
  size_t most_nodes_;
  // Only the names that a node has go into the page.
  std::vector<int> places_;
  std::vector<std::string> names_;
};

}  // namespace

std::string RenderFlameGraph(const Profile& profile, size_t most_nodes) {
  return FillAsset("flame_graph.html", {{"{{data}}", FlameData(profile, most_nodes).Json()}});
}

std::string RenderFlamePage(const Profile& profile, std::string_view source,
                            const absl::TimeZone& zone) {
  std::string about = HtmlText(source);
  if (profile.span) about += " · " + FormatSpan(*profile.span, zone);
  return FillAsset("flame.html", {{"{{title}}", HtmlText(profile.title)},
                                  {"{{about}}", about},
                                  {"{{notes}}", HtmlNotes(profile.notes)},
                                  {"{{style}}", Asset("page.css")},
                                  {"{{graph}}", RenderFlameGraph(profile, kMostNodes)},
                                  {"{{script}}", Asset("flame.js")}});
}

}  // namespace jfrview
