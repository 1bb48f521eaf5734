#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "parser/byte_reader.h"

namespace jfrview {

// A metadata record as it is stored: a tree of named elements with text attributes.
class ElementTree {
 public:
  struct Element {
    std::string_view name;
    std::span<const std::pair<std::string_view, std::string_view>> attributes;
    std::vector<Element> children;

    // Empty if absent.
    std::string_view Attribute(std::string_view key) const;
    // The attributes KEY-0, KEY-1 and so on.
    std::vector<std::string_view> ArrayAttribute(std::string_view key) const;
  };

  // `in` starts at the record's string table.
  static StatusOr<ElementTree> Read(ByteReader in);

  ElementTree(ElementTree&&) = default;
  ElementTree& operator=(ElementTree&&) = default;

  const Element& root() const { return root_; }

  // The declarations of the types, in the order of Metadata::types().
  std::vector<const Element*> Classes() const;

 private:
  ElementTree() = default;
  std::string_view ReadName(ByteReader& in);
  void ReadElement(ByteReader& in, int depth, Element& element);

  std::vector<std::string> strings_;
  std::vector<std::pair<std::string_view, std::string_view>> attributes_;
  Element root_;
  int64_t text_left_ = 0;
};

}  // namespace jfrview
