// What the standard library lacks for short lists.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace jfrview {

template <typename List, typename Item>
bool IsIn(const List& list, const Item& item) {
  return std::find(std::begin(list), std::end(list), item) != std::end(list);
}

// The place of `item` in `list`, where it is added if it is new.
template <typename Item>
size_t AddIfNew(std::vector<Item>& list, std::type_identity_t<Item> item) {
  const auto place = static_cast<size_t>(std::find(list.begin(), list.end(), item) - list.begin());
  if (place == list.size()) list.push_back(std::move(item));
  return place;
}

template <typename Item, typename List>
void AddAll(std::vector<Item>& list, const List& more) {
  list.insert(list.end(), std::begin(more), std::end(more));
}

}  // namespace jfrview
