#include "tool/pages/flame_page.h"

#include <absl/strings/str_cat.h>

#include "tool/pages/assets.h"
#include "tool/pages/html.h"

namespace jfrview {

std::string RenderFlameGraph(std::string_view type, const ProfileData& data) {
  return FillAsset("flame_graph.html", {{"{{type}}", type},
                                        {"{{hidden}}", data.is_coarse ? "" : " hidden"},
                                        {"{{data}}", data.html}});
}

std::string FlameScripts() {
  return absl::StrCat(Asset("state.js"), Asset("stacks.js"), Asset("flame_tree.js"),
                      Asset("flame.js"));
}

std::string RenderFlamePage(const Profile& profile, const OwnCode& own_code,
                            std::string_view source, std::string_view baseline,
                            const absl::TimeZone& zone) {
  constexpr size_t kRoomForText = 200'000;
  std::string about = HtmlText(source);
  if (profile.span) about += " · " + FormatSpan(*profile.span, zone);
  if (profile.is_comparison) about += " · compared with " + HtmlText(baseline);
  const ProfileData data =
      RenderProfileData(profile, own_code, nullptr, kLargestPage - kRoomForText);
  return FillAsset("flame.html", {{"{{title}}", HtmlText(profile.title)},
                                  {"{{about}}", about},
                                  {"{{baseline}}", HtmlText(baseline)},
                                  {"{{notes}}", HtmlNotes(profile.notes)},
                                  {"{{style}}", Asset("page.css")},
                                  {"{{graph}}", RenderFlameGraph(profile.type, data)},
                                  {"{{script}}", FlameScripts()}});
}

}  // namespace jfrview
