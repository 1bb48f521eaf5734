#pragma once

#include <list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arena.h"
#include "base/status.h"
#include "parser/format/byte_reader.h"

namespace jfrview {

// A metadata record as it is stored: a tree of named elements with text attributes.
class ElementTree {
 public:
  struct Element {
    std::string_view name;
    std::span<const std::pair<std::string_view, std::string_view>> attributes;
    std::span<const Element> children;

    // Empty if absent.
    std::string_view Attribute(std::string_view key) const;
    // The attributes KEY-0, KEY-1 and so on.
    std::vector<std::string_view> ArrayAttribute(std::string_view key) const;
  };

  // `in` starts at the record's string table. The tree borrows those bytes.
  static StatusOr<ElementTree> Read(ByteReader in);

  ElementTree(ElementTree&&) noexcept = default;
  ElementTree& operator=(ElementTree&&) = default;

  const Element& root() const { return root_; }

  // The declarations of the types, in the order of Metadata::types().
  std::vector<const Element*> Classes() const;

 private:
  ElementTree() = default;
  std::string_view ReadName(ByteReader& in);
  Element ReadElement(ByteReader& in, int depth);

  std::vector<std::string_view> strings_;
  // Those that are not plain ASCII.
  std::list<std::string> decoded_;
  // The attributes and children.
  Arena arena_;
  // As many as the record has room for.
  uint64_t items_left_ = 0;
  Element root_;
  int64_t text_left_ = 0;
};

}  // namespace jfrview
