#include "parser/element_tree.h"

#include "parser/strings.h"

namespace jfrview {
namespace {

constexpr int kMaxDepth = 16;
// Each string is stored once and used many times. A JDK's spell out to about 3 times their record.
constexpr uint64_t kMaxSpelledOut = 100;

}  // namespace

std::string_view ElementTree::Element::Attribute(std::string_view key) const {
  for (const auto& [attribute, value] : attributes) {
    if (attribute == key) return value;
  }
  return {};
}

std::vector<std::string_view> ElementTree::Element::ArrayAttribute(std::string_view key) const {
  std::vector<std::string_view> items;
  for (const auto& [attribute, value] : attributes) {
    if (attribute == fmt::format("{}-{}", key, items.size())) items.push_back(value);
  }
  return items;
}

std::vector<const ElementTree::Element*> ElementTree::Classes() const {
  std::vector<const Element*> classes;
  for (const Element& section : root_.children) {
    if (section.name != "metadata") continue;
    for (const Element& element : section.children) {
      if (element.name == "class") classes.push_back(&element);
    }
  }
  return classes;
}

StatusOr<ElementTree> ElementTree::Read(ByteReader in) {
  ElementTree tree;
  tree.text_left_ = static_cast<int64_t>(kMaxSpelledOut * in.left());
  for (uint64_t left = in.Count(); left > 0 && in.ok(); --left) {
    StoredString stored = ReadString(in);
    auto* text = std::get_if<std::string>(&stored);
    tree.strings_.push_back(text != nullptr ? std::move(*text) : "");
  }
  // Elements hold spans of this vector, so it must never move. An attribute takes two bytes.
  tree.attributes_.reserve(in.left() / 2);
  tree.ReadElement(in, 1, tree.root_);
  if (tree.text_left_ < 0)
    return DataError("its metadata expands to over {} times its size, which is the limit",
                     kMaxSpelledOut);
  if (!in.ok()) return DataError("its metadata is damaged");
  return tree;
}

std::string_view ElementTree::ReadName(ByteReader& in) {
  const uint64_t index = in.Varint();
  if (index < strings_.size()) text_left_ -= std::ssize(strings_[index]);
  if (index < strings_.size() && text_left_ >= 0) return strings_[index];
  in.Fail();
  return {};
}

void ElementTree::ReadElement(ByteReader& in, int depth, Element& element) {
  if (depth > kMaxDepth) in.Fail();
  element.name = ReadName(in);
  const size_t first = attributes_.size();
  for (uint64_t left = in.Count(); left > 0; --left) {
    const std::string_view key = ReadName(in);
    const std::string_view value = ReadName(in);
    if (!in.ok()) return;
    attributes_.emplace_back(key, value);
  }
  element.attributes = std::span(attributes_).subspan(first);
  for (uint64_t left = in.Count(); left > 0 && in.ok(); --left) {
    ReadElement(in, depth + 1, element.children.emplace_back());
  }
}

}  // namespace jfrview
