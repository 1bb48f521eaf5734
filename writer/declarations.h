// From a list of types to the metadata of a chunk.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"

namespace jfrview {

struct Annotation {
  // The name of a declared type.
  std::string type;
  // Such as "value", or "value-0" and "value-1" for an array.
  std::vector<std::pair<std::string, std::string>> attributes;
};

struct FieldDeclaration {
  std::string name;
  std::string type;
  bool pooled = false;
  bool array = false;
  std::vector<Annotation> annotations;
};

struct TypeDeclaration {
  std::string name;
  std::vector<FieldDeclaration> fields;
  std::string super_type;
  bool is_wrapper = false;
  std::vector<Annotation> annotations;
};

// Below it are the ids of metadata and checkpoints.
inline constexpr uint64_t kFirstTypeId = 2;

// The bytes that Metadata::Parse takes. Types get their ids in order, so adding one at the end
// changes none. `zone_offset` is in seconds east of UTC. Fails if a type is used and not declared.
StatusOr<std::string> EncodeMetadata(std::span<const TypeDeclaration> types, int zone_offset,
                                     uint64_t first_id = kFirstTypeId);

}  // namespace jfrview
