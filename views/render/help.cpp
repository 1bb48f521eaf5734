#include "views/render/help.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace jfrview {

std::string ListEntries(std::string_view heading, const HelpEntries& entries) {
  size_t width = 0;
  for (const auto& [name, description] : entries) width = std::max(width, name.size());
  std::string text = fmt::format("{}:\n", heading);
  for (const auto& [name, description] : entries) {
    text += fmt::format("  {:{}}  {}\n", name, width, Printable(description));
  }
  return text;
}

std::vector<HelpSection> ViewSections(const Catalog& catalog) {
  constexpr std::pair<std::string_view, std::string_view> kGroups[] = {
      {kDiagnosisGroup, "Views to narrow down a problem"},
      {"application", "Views of the application"},
      {"jvm", "Views of the JVM"},
      {"environment", "Views of the environment"},
      {kUserGroup, "Your own views"}};
  std::vector<HelpSection> sections;
  for (const auto& [group, heading] : kGroups) {
    HelpEntries entries;
    if (group == kDiagnosisGroup)
      entries.emplace_back(kTriageView, "What is wrong, since when, and where in the code");
    for (const View* view : catalog.Views()) {
      if ((view->group == kTriageGroup ? kDiagnosisGroup : view->group) == group)
        entries.emplace_back(view->name, view->description);
    }
    if (!entries.empty()) sections.push_back({heading, std::move(entries)});
  }
  return sections;
}

HelpSection OtherViews() {
  return {
      "Other views",
      {{"all-views", "All views of the application, the JVM and the environment, and your own"},
       {"flame", "Collapsed stacks for a flame graph. The option type chooses the events"},
       {"status", "The agent's recording, data and memory, and anything that is degraded"},
       {"types", "The event types, and how many events each has"},
       {"EVENT-TYPE", "Each event of a type, such as ThreadPark, or of all that match 'jdk.File*'"},
       {"all-events", "Each event of every type"}}};
}

std::string ListViews(const Catalog& catalog) {
  std::string text;
  for (const auto& [heading, entries] : ViewSections(catalog))
    text += ListEntries(heading, entries) + "\n";
  const HelpSection others = OtherViews();
  return text + ListEntries(others.heading, others.entries);
}

}  // namespace jfrview
