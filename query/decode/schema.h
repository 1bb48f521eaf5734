#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parser/format/metadata.h"

namespace jfrview {

// The event types of all chunks in a window. Types can appear, and change, from chunk to chunk.
// Borrows the metadata.
class Schema {
 public:
  explicit Schema(std::span<const Metadata* const> metadata);

  // One type for each name, in the order of first appearance.
  std::span<const Type* const> events() const { return events_; }

  // The types that `name` can mean: the one of that full name, else those whose name ends in a dot
  // and `name`. With `*` or `?` it is a pattern for either.
  std::vector<const Type*> Matches(std::string_view name) const;

  // Each chunk's declaration of one type.
  std::vector<const Type*> Versions(const Type& event) const;

  // Full and short names, for suggestions.
  std::vector<std::string_view> Names() const;

 private:
  absl::flat_hash_map<std::string_view, std::vector<const Type*>> versions_;
  std::vector<const Type*> events_;
};

bool IsPattern(std::string_view name);

// What follows the last dot.
std::string_view ShortName(const Type& event);

}  // namespace jfrview
