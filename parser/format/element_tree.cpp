#include "parser/format/element_tree.h"

#include <new>

#include <absl/strings/str_cat.h>

#include "parser/format/strings.h"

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
    if (attribute.starts_with(key) &&
        attribute.substr(key.size()) == absl::StrCat("-", items.size()))
      items.push_back(value);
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
    if (const std::optional<std::string_view> plain = AsciiString(in)) {
      tree.strings_.push_back(*plain);
      in = AfterString(in);
      continue;
    }
    StoredString stored = ReadString(in);
    auto* text = std::get_if<std::string>(&stored);
    tree.strings_.emplace_back(text != nullptr ? tree.decoded_.emplace_back(std::move(*text))
                                               : std::string_view());
  }
  tree.items_left_ = in.left() / 2;
  tree.root_ = tree.ReadElement(in, 1);
  if (tree.text_left_ < 0)
    return DataError("its metadata expands to over {} times its size, which is the limit",
                     kMaxSpelledOut);
  if (!in.ok()) return DataError("its metadata is damaged");
  return tree;
}

[[gnu::always_inline]] inline std::string_view ElementTree::ReadName(ByteReader& in) {
  const uint64_t index = in.Varint();
  if (index < strings_.size()) text_left_ -= std::ssize(strings_[index]);
  if (index < strings_.size() && text_left_ >= 0) return strings_[index];
  in.Fail();
  return {};
}

ElementTree::Element ElementTree::ReadElement(ByteReader& in, int depth) {
  const auto read_all = [&](auto read_one) {
    using Item = decltype(read_one());
    const uint64_t count = in.Count();
    if (count > items_left_) in.Fail();
    if (count == 0 || !in.ok()) return std::span<const Item>();
    items_left_ -= count;
    auto* items = reinterpret_cast<Item*>(arena_.Allocate(count * sizeof(Item)));
    size_t done = 0;
    for (; done < count && in.ok(); ++done) new (items + done) Item(read_one());
    return std::span<const Item>(items, done);
  };
  if (depth > kMaxDepth) in.Fail();
  Element element{ReadName(in)};
  element.attributes = read_all([&] {
    const std::string_view key = ReadName(in);
    return std::pair(key, ReadName(in));
  });
  element.children = read_all([&] { return ReadElement(in, depth + 1); });
  return element;
}

}  // namespace jfrview
