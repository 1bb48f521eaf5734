// From new values to their stored bytes, for the types of any chunk.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "base/status.h"
#include "parser/format/constant_pools.h"
#include "parser/format/types.h"

namespace jfrview {

// A value in the units of its field. Pools and wrappers do not show in it.
struct Content {
  // What ValueEncoder::Define gave.
  struct Key {
    uint64_t key;
  };
  struct Member;
  using Items = std::vector<Content>;
  // By field name, since writers differ in their fields. Those that the type lacks are ignored, and
  // those that are not given are zero or null.
  using Members = std::vector<Member>;

  // Empty is null: for a long, an int or a real number, JFR's mark for "no value".
  std::variant<std::monostate, int64_t, double, std::string, Items, Members, Key> value;
};

struct Content::Member {
  std::string_view name;
  Content content;
};

// Holds the constants that it makes. Their keys are hashes of their content, since the JDK takes
// a key to mean what it meant in the chunk before.
class ValueEncoder {
 public:
  // `existing` has the constants that the chunk has already, and may be null. Borrows it.
  explicit ValueEncoder(ConstantPools* existing) : existing_(existing) {}

  // These fail, with `out` in any state, if the content does not fit the type.
  Status AppendValue(const Type& type, const Content& content, std::string& out);
  Status AppendField(const Field& field, const Content& content, std::string& out);
  // One element if the field is an array.
  Status AppendItem(const Field& field, const Content& content, std::string& out);

  StatusOr<Content::Key> Define(const Type& type, const Content& content);

  // A new constant or else an existing one; a failed reader if there is none.
  ByteReader Find(const Type& type, uint64_t key) const;

  // Of the constants that it has made.
  size_t size() const { return size_; }

 private:
  Status AppendMembers(const Type& type, const Content& content, std::string& out);

  ConstantPools* existing_;
  absl::node_hash_map<ConstantPools::Name, std::string> made_;
  size_t size_ = 0;
};

}  // namespace jfrview
