#include "query/decode/schema.h"

#include "base/wildcard.h"

namespace jfrview {

Schema::Schema(std::span<const Metadata* const> metadata) {
  for (const Metadata* one : metadata) {
    // One chunk can declare a name twice, when two class loaders load one event class.
    for (const Type& type : one->types()) {
      if (!type.is_event) continue;
      std::vector<const Type*>& versions = versions_[type.name];
      if (versions.empty()) events_.push_back(&type);
      versions.push_back(&type);
    }
  }
}

std::vector<const Type*> Schema::Matches(std::string_view name) const {
  if (const auto exact = versions_.find(name); exact != versions_.end())
    return {exact->second.front()};
  const std::string ending = fmt::format(".{}", name);
  std::vector<const Type*> matches;
  for (const Type* event : events_) {
    const bool fits = IsPattern(name)
                          ? MatchesGlob(event->name, name) || MatchesGlob(ShortName(*event), name)
                          : event->name.ends_with(ending);
    if (fits) matches.push_back(event);
  }
  return matches;
}

std::vector<const Type*> Schema::Versions(const Type& event) const {
  const auto found = versions_.find(event.name);
  return found == versions_.end() ? std::vector<const Type*>() : found->second;
}

std::vector<std::string_view> Schema::Names() const {
  std::vector<std::string_view> names;
  for (const Type* event : events_) {
    names.push_back(ShortName(*event));
    names.push_back(event->name);
  }
  return names;
}

bool IsPattern(std::string_view name) { return name.find_first_of("*?") != std::string_view::npos; }

std::string_view ShortName(const Type& event) {
  return std::string_view(event.name).substr(event.name.rfind('.') + 1);
}

}  // namespace jfrview
