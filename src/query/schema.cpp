#include "query/schema.h"

#include <absl/container/flat_hash_set.h>

#include "base/wildcard.h"

namespace jfrview {

Schema::Schema(std::span<const Metadata* const> metadata) : metadata_(metadata) {
  absl::flat_hash_set<std::string_view> seen;
  for (const Metadata* one : metadata) {
    for (const Type& type : one->types()) {
      if (type.is_event && seen.insert(type.name).second) events_.push_back(&type);
    }
  }
}

std::vector<const Type*> Schema::Matches(std::string_view name) const {
  const std::string ending = fmt::format(".{}", name);
  std::vector<const Type*> matches;
  for (const Type* event : events_) {
    if (event->name == name) return {event};
    const bool fits = IsPattern(name)
                          ? MatchesGlob(event->name, name) || MatchesGlob(ShortName(*event), name)
                          : event->name.ends_with(ending);
    if (fits) matches.push_back(event);
  }
  return matches;
}

std::vector<const Type*> Schema::Versions(const Type& event) const {
  std::vector<const Type*> versions;
  for (const Metadata* one : metadata_) {
    // One chunk can declare a name twice, when two class loaders load one event class.
    for (const Type& type : one->types()) {
      if (type.is_event && type.name == event.name) versions.push_back(&type);
    }
  }
  return versions;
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
