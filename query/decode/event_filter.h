// --events and --categories, as the JDK's `jfr` takes them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/note.h"
#include "parser/format/metadata.h"

namespace jfrview {

// The items of a list that commas join.
std::vector<std::string_view> PatternsIn(std::string_view list);

// Each is a list of names or globs, joined by commas. A type must pass both.
struct EventFilter {
  bool is_set() const { return events || categories; }
  bool Passes(const Type& type) const;

  // By type index.
  std::vector<bool> Select(const Metadata& metadata) const;

  // For each name that no type has, which is probably a slip.
  Notes UnknownNames(std::span<const Metadata* const> metadata) const;

  // Full or short names.
  std::optional<std::string> events;
  // A category of several words also goes by its capital initials, as in JVM.
  std::optional<std::string> categories;
};

}  // namespace jfrview
