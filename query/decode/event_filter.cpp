#include "query/decode/event_filter.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/suggest.h"
#include "base/wildcard.h"
#include "query/decode/schema.h"

namespace jfrview {
namespace {

bool HasName(const Type& type, std::string_view pattern) {
  return MatchesGlob(type.name, pattern) || MatchesGlob(ShortName(type), pattern);
}

bool HasCategory(const Type& type, std::string_view pattern) {
  return std::any_of(
      type.categories.begin(), type.categories.end(), [&](std::string_view category) {
        std::string initials;
        for (const std::string_view word : absl::StrSplit(category, ' ', absl::SkipEmpty())) {
          if (absl::ascii_isupper(word.front())) initials += word.front();
        }
        return MatchesGlob(category, pattern) ||
               (category.find(' ') != std::string_view::npos && initials == pattern);
      });
}

using TypeTest = bool (*)(const Type& type, std::string_view pattern);

bool PassesList(const Type& type, const std::optional<std::string>& list, TypeTest test) {
  if (!list) return true;
  const std::vector<std::string_view> patterns = PatternsIn(*list);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](std::string_view pattern) { return test(type, pattern); });
}

}  // namespace

std::vector<std::string_view> PatternsIn(std::string_view list) {
  std::vector<std::string_view> patterns = absl::StrSplit(list, ',', absl::SkipWhitespace());
  for (std::string_view& pattern : patterns) pattern = absl::StripAsciiWhitespace(pattern);
  return patterns;
}

bool EventFilter::Passes(const Type& type) const {
  return type.is_event && PassesList(type, events, HasName) &&
         PassesList(type, categories, HasCategory);
}

std::vector<bool> EventFilter::Select(const Metadata& metadata) const {
  std::vector<bool> selected;
  for (const Type& type : metadata.types()) selected.push_back(Passes(type));
  return selected;
}

Notes EventFilter::UnknownNames(std::span<const Metadata* const> metadata) const {
  const Schema schema(metadata);
  Notes notes;
  const auto check = [&](const std::optional<std::string>& list, TypeTest test,
                         std::string_view what, const std::vector<std::string_view>& names) {
    for (const std::string_view pattern :
         list ? PatternsIn(*list) : std::vector<std::string_view>()) {
      const auto passes = [&](const Type* type) { return test(*type, pattern); };
      if (std::any_of(schema.events().begin(), schema.events().end(), passes)) continue;
      const std::string hint = DidYouMean(pattern, names);
      notes.push_back({NoteCode::kNoEventType, fmt::format("The recording has no {} '{}'{}", what,
                                                           pattern, hint.empty() ? "." : hint)});
    }
  };
  std::vector<std::string_view> category_names;
  for (const Type* type : schema.events()) AddAll(category_names, type->categories);
  check(events, HasName, "event type", schema.Names());
  check(categories, HasCategory, "category", category_names);
  return notes;
}

}  // namespace jfrview
