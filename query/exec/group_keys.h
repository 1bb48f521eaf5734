#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "query/state/value_codec.h"
#include "query/values/value_codes.h"
#include "query/vector/vector.h"

namespace jfrview {

// Numbers distinct tuples of values from 0, in the order in which they come. Each key's values are
// numbered by themselves. The number of the first keys together and that of the next key then make
// a pair, and pairs are numbered in turn, so no step hashes or compares more than one thing.
class GroupKeys {
 public:
  explicit GroupKeys(size_t keys) : keys_(keys) {}

  // With no keys there is always one.
  size_t size() const;
  const Value& KeyOf(size_t group, size_t key) const;

  ValueCodes& CodesOfKey(size_t key) { return keys_[key].values; }
  // For each key in turn, with the codes of its values. `groups` has the groups after the last.
  void Refine(size_t key, const uint32_t* codes, std::span<uint32_t> groups);

  // Gives the group here for each of the other's.
  std::vector<uint32_t> Merge(const GroupKeys& later);

  void Store(ValueWriter& out) const;
  void Load(ValueLoader& in);

 private:
  struct Key {
    ValueCodes values;
    // Not for the first.
    KeyCodes pairs;
  };

  std::vector<Key> keys_;
};

// Gives the codes of the values of one node.
class KeyReader {
 public:
  // Borrows `codes`.
  KeyReader(std::unique_ptr<Node> node, ValueCodes& codes)
      : node_(std::move(node)), codes_(codes) {}

  void Read(Rows rows, uint32_t* out);

 private:
  void ReadCoded(const Vector& vector, size_t count, uint32_t* out);
  void ReadIntegers(const int64_t* integers, size_t count, uint32_t* out);

  std::unique_ptr<Node> node_;
  ValueCodes& codes_;
  // By the node's own code, or by that of an integer.
  std::vector<uint32_t> by_code_;
  KeyCodes integers_;
  std::vector<uint32_t> by_integer_;
};

}  // namespace jfrview
