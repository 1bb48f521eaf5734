// What the standard library lacks for short lists.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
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

// Equal items keep their order. Clang rejects the std::stable_sort of libstdc++ 12 as deprecated.
template <typename Order = std::less<>, typename Item, typename Key>
void StableSortBy(std::vector<Item>& items, const Key& key) {
  std::multimap<std::decay_t<std::invoke_result_t<Key, const Item&>>, Item, Order> sorted;
  for (Item& item : items) {
    auto place = std::invoke(key, std::as_const(item));
    sorted.emplace(std::move(place), std::move(item));
  }
  items.clear();
  for (auto& [place, item] : sorted) items.push_back(std::move(item));
}

}  // namespace jfrview
