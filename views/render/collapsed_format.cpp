#include "views/render/collapsed_format.h"

#include <absl/strings/str_replace.h>

#include "base/units.h"

namespace jfrview {

Status RenderCollapsed(const Profile& profile, const Budget& budget, std::string& out) {
  constexpr size_t kDecimals = 4;
  std::vector<std::string> names;
  names.reserve(profile.names.size());
  for (const std::string& name : profile.names)
    names.push_back(absl::StrReplaceAll(name, {{";", ":"}}));
  size_t count = 0;
  for (const Profile::Stack& stack : profile.stacks) {
    RETURN_IF_ERROR(budget.CheckGrowing(count++, out));
    for (const uint32_t frame : stack.frames) out.append(names[frame]).push_back(';');
    out.back() = ' ';
    const auto rate = [&](size_t side) {
      return RoundAsJava(stack.seen[side].amount / profile.seconds[side], kDecimals);
    };
    out += profile.is_comparison
               ? fmt::format("{} {}\n", rate(Profile::kBefore), rate(Profile::kAfter))
               : fmt::format("{:.0f}\n", stack.seen[Profile::kAfter].amount);
  }
  return OkStatus();
}

}  // namespace jfrview
