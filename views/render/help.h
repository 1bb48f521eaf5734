// The parts of the help that jcmd and the tool share.
#pragma once

#include <string>

#include "views/catalog/catalog.h"
#include "views/request/request.h"

namespace jfrview {

using HelpEntries = std::vector<std::pair<std::string, std::string>>;

std::string ListEntries(std::string_view heading, const HelpEntries& entries);

template <typename Settings>
HelpEntries OptionEntries(const std::vector<Option<Settings>>& options, Frontend frontend) {
  HelpEntries entries;
  for (const Option<Settings>& option : options) {
    const bool flag = option.value_hint.empty();
    entries.emplace_back(frontend == Frontend::kJcmd
                             ? fmt::format("{}={}", option.name, flag ? "true" : option.value_hint)
                             : fmt::format("--{} {}", option.name, option.value_hint),
                         option.description);
  }
  return entries;
}

template <typename Settings>
std::string ListOptions(const std::vector<Option<Settings>>& options, Frontend frontend) {
  return ListEntries("Options", OptionEntries(options, frontend));
}

struct HelpSection {
  std::string_view heading;
  HelpEntries entries;
};

// The catalogue's views by group, and the names that stand for no definition in it.
std::vector<HelpSection> ViewSections(const Catalog& catalog);
HelpSection OtherViews();

std::string ListViews(const Catalog& catalog);

}  // namespace jfrview
