#include "scrub/patterns.h"

#include <algorithm>

namespace jfrview {
namespace {

// Null if there is none.
const Type* FirstDeclarationThatMatches(std::span<const Metadata* const> metadata,
                                        const RE2& expression) {
  const auto matches = [&](const std::string& text) { return RE2::PartialMatch(text, expression); };
  const auto field_matches = [&](const Field& field) {
    return matches(field.name) || matches(field.label);
  };
  for (const Metadata* one : metadata) {
    for (const Type& type : one->types()) {
      if (type.name.starts_with("jdk.") || !type.is_event) continue;
      if (matches(type.name) || matches(type.label) ||
          std::ranges::any_of(type.categories, matches) ||
          std::ranges::any_of(type.fields, field_matches))
        return &type;
    }
  }
  return nullptr;
}

}  // namespace

Status Patterns::Add(const std::string& pattern) {
  auto expression = std::make_unique<RE2>(pattern, RE2::Quiet);
  if (!expression->ok())
    return UsageError("--redact-pattern cannot be '{}': {}", pattern, expression->error());
  patterns_.push_back({std::move(expression)});
  return OkStatus();
}

void Patterns::FindIn(std::string_view text, Stretch part, TextEdits& edits) {
  const std::string_view searched = text.substr(part.begin, part.end - part.begin);
  for (auto& [expression, has_matched] : patterns_) {
    std::string_view match;
    for (size_t at = 0; at < searched.size() && expression->Match(searched, at, searched.size(),
                                                                  RE2::UNANCHORED, &match, 1);) {
      const size_t begin = match.data() - searched.data();
      edits.Add({part.begin + begin, part.begin + begin + match.size()});
      has_matched |= !match.empty();
      at = begin + std::max<size_t>(match.size(), 1);
    }
  }
}

Notes Patterns::NotesOn(std::span<const Metadata* const> metadata) const {
  Notes notes;
  for (const auto& [expression, has_matched] : patterns_) {
    if (const Type* type = FirstDeclarationThatMatches(metadata, *expression)) {
      notes.push_back(
          {"in-metadata", fmt::format("The pattern '{}' matches in the declaration of {}, and "
                                      "declarations are never changed.",
                                      expression->pattern(), type->name)});
    } else if (!has_matched) {
      notes.push_back({"no-match", fmt::format("The pattern '{}' matches no text that was kept.",
                                               expression->pattern())});
    }
  }
  return notes;
}

}  // namespace jfrview
