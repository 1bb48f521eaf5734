#include "writer/declarations.h"

#include <absl/container/flat_hash_map.h>

#include "writer/byte_writer.h"

namespace jfrview {
namespace {

class MetadataEncoder {
 public:
  MetadataEncoder(std::span<const TypeDeclaration> types, uint64_t first_id) : types_(types) {
    for (const TypeDeclaration& type : types) ids_.emplace(type.name, first_id + ids_.size());
  }

  StatusOr<std::string> Encode(int zone_offset) && {
    if (ids_.size() != types_.size()) return UsageError("a type is declared twice");
    Open("root", {}, 2);
    Open("metadata", {}, types_.size());
    for (const TypeDeclaration& type : types_) AddType(type);
    Open("region", {{"locale", "en"}, {"gmtOffset", std::to_string(zone_offset * 1000)}}, 0);
    RETURN_IF_ERROR(status_);
    std::string bytes;
    AppendVarint(places_.size(), bytes);
    return bytes + strings_ + elements_;
  }

 private:
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  std::string IdOf(const std::string& type) {
    const auto found = ids_.find(type);
    if (found != ids_.end()) return std::to_string(found->second);
    status_.Update(UsageError("the type {} is not declared", type));
    return "";
  }

  void AddName(std::string_view text) {
    const auto [place, is_new] = places_.try_emplace(text, places_.size());
    if (is_new) AppendString(text, strings_);
    AppendVarint(place->second, elements_);
  }

  // Its children must follow.
  void Open(std::string_view name, const Attributes& attributes, size_t children) {
    AddName(name);
    AppendVarint(attributes.size(), elements_);
    for (const auto& [key, value] : attributes) {
      AddName(key);
      AddName(value);
    }
    AppendVarint(children, elements_);
  }

  void AddAnnotations(std::span<const Annotation> annotations) {
    for (const Annotation& annotation : annotations) {
      Attributes attributes = annotation.attributes;
      attributes.emplace_back("class", IdOf(annotation.type));
      Open("annotation", attributes, 0);
    }
  }

  void AddType(const TypeDeclaration& type) {
    Attributes attributes = {{"name", type.name}, {"id", IdOf(type.name)}};
    if (!type.super_type.empty()) attributes.emplace_back("superType", type.super_type);
    if (type.is_wrapper) attributes.emplace_back("simpleType", "true");
    Open("class", attributes, type.fields.size() + type.annotations.size());
    for (const FieldDeclaration& field : type.fields) {
      attributes = {{"name", field.name}, {"class", IdOf(field.type)}};
      if (field.pooled) attributes.emplace_back("constantPool", "true");
      if (field.array) attributes.emplace_back("dimension", "1");
      Open("field", attributes, field.annotations.size());
      AddAnnotations(field.annotations);
    }
    AddAnnotations(type.annotations);
  }

  std::span<const TypeDeclaration> types_;
  absl::flat_hash_map<std::string_view, size_t> ids_;
  // In the string table.
  absl::flat_hash_map<std::string, size_t> places_;
  std::string strings_;
  std::string elements_;
  Status status_;
};

}  // namespace

StatusOr<std::string> EncodeMetadata(std::span<const TypeDeclaration> types, int zone_offset,
                                     uint64_t first_id) {
  return MetadataEncoder(types, first_id).Encode(zone_offset);
}

}  // namespace jfrview
