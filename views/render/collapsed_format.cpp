#include "views/render/collapsed_format.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/saturating.h"
#include "base/units.h"

namespace jfrview {

Status RenderCollapsed(const Profile& profile, Output& output) {
  constexpr size_t kDecimals = 4;
  std::vector<std::string> names;
  names.reserve(profile.names.size());
  for (const std::string& name : profile.names)
    names.push_back(absl::StrReplaceAll(name, {{";", ":"}}));
  std::string& out = output.text;
  for (const Profile::Stack& stack : profile.stacks) {
    RETURN_IF_ERROR(output.NextRow());
    for (const uint32_t frame : stack.frames) out.append(names[frame]).push_back(';');
    out.back() = ' ';
    const auto rate = [&](size_t side) {
      return RoundAsJava(stack.seen[side].amount / profile.seconds[side], kDecimals);
    };
    const double amount = stack.seen[Profile::kAfter].amount;
    if (profile.is_comparison) {
      out += fmt::format("{} {}\n", rate(Profile::kBefore), rate(Profile::kAfter));
    } else if (amount == static_cast<double>(SaturatingCast(amount)) && amount < 0x1p63) {
      absl::StrAppend(&out, SaturatingCast(amount), "\n");
    } else {
      out += fmt::format("{:.0f}\n", amount);
    }
  }
  return OkStatus();
}

}  // namespace jfrview
