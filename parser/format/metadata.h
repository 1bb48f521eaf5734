#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/status.h"
#include "parser/format/element_tree.h"
#include "parser/format/types.h"

namespace jfrview {

// The types of one chunk. No id or layout is fixed: they differ between JDKs, writers and runs.
// Immutable, so chunks and threads may share it.
class Metadata {
 public:
  // `bytes` is the metadata record from its string table on.
  static StatusOr<std::shared_ptr<const Metadata>> Parse(std::span<const uint8_t> bytes);

  Metadata() = default;
  Metadata(const Metadata&) = delete;
  Metadata& operator=(const Metadata&) = delete;

  // In the order of their declaration.
  std::span<const Type> types() const { return types_; }

  // Both give null if there is no such type.
  const Type* FindType(uint64_t id) const {
    return id < by_small_id_.size() ? by_small_id_[id] : FindByLargeId(id);
  }
  const Type* FindType(std::string_view name) const;

  // The type that the `class` attribute of a field or annotation names; null if there is none.
  const Type* ReferencedType(const ElementTree::Element& element) const;

  // The writer's time zone, in seconds east of UTC.
  int zone_offset() const { return zone_offset_; }

  // Equal for equal bytes, within one process.
  uint64_t fingerprint() const { return fingerprint_; }

  // An estimate.
  size_t MemoryUsed() const;

 private:
  using Element = ElementTree::Element;

  const Type* FindByLargeId(uint64_t id) const;
  Status Declare(const Element& element, Type& type);
  Status Define(const Element& element, Type& type) const;
  Status DefineField(const Element& element, const Type& owner, Field& field) const;

  uint64_t fingerprint_ = 0;
  int zone_offset_ = 0;
  std::vector<Type> types_;
  std::vector<const Type*> by_small_id_;
  absl::flat_hash_map<uint64_t, const Type*> by_large_id_;
  absl::flat_hash_map<std::string_view, const Type*> by_name_;
};

}  // namespace jfrview
