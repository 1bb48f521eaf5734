#include "tool/scrub/patterns.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace jfrview {
namespace {

// Each text in the declarations of the user's own event types, and the name of one that has it.
using DeclaredTexts = std::map<std::string, std::string>;

void CollectTexts(const ElementTree::Element& element, std::string_view type,
                  DeclaredTexts& texts) {
  for (const auto& [key, value] : element.attributes) {
    if (key != "id" && key != "class" && key != "superType" && key != "constantPool")
      texts.emplace(value, type);
  }
  for (const ElementTree::Element& child : element.children) {
    if (child.name != "setting") CollectTexts(child, type, texts);
  }
}

// A chunk whose metadata cannot be read has not been copied either.
DeclaredTexts TextsDeclaredIn(const Scan& scan) {
  DeclaredTexts texts;
  std::string last;
  for (const size_t index : scan.window().chunks) {
    std::string bytes = ReadMetadataBytes(scan.recording().chunks[index]).value_or("");
    if (bytes == last) continue;
    last = std::move(bytes);
    const StatusOr<ElementTree> tree = ElementTree::Read(ByteReader(AsBytes(last)));
    if (!tree.ok()) continue;
    for (const ElementTree::Element* type : tree->Classes()) {
      const std::string_view name = type->Attribute("name");
      if (type->Attribute("superType") == "jdk.jfr.Event" && !name.starts_with("jdk."))
        CollectTexts(*type, name, texts);
    }
  }
  return texts;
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
  const std::string_view searched = part.In(text);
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

Notes Patterns::NotesOn(const Scan& scan) const {
  if (patterns_.empty()) return {};
  const DeclaredTexts texts = TextsDeclaredIn(scan);
  Notes notes;
  for (const Pattern& pattern : patterns_) {
    const RE2* expression = pattern.expression.get();
    const auto declared = std::ranges::find_if(
        texts, [&](const auto& text) { return RE2::PartialMatch(text.first, *expression); });
    if (declared != texts.end()) {
      notes.push_back({NoteCode::kInMetadata,
                       fmt::format("The pattern '{}' matches in the declaration of {}, and "
                                   "declarations are never changed.",
                                   expression->pattern(), declared->second)});
    } else if (!pattern.has_matched) {
      notes.push_back(
          {NoteCode::kNoMatch,
           fmt::format("The pattern '{}' matches no text that was kept.", expression->pattern())});
    }
  }
  return notes;
}

}  // namespace jfrview
