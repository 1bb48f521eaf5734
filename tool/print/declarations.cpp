#include "tool/print/declarations.h"

#include <map>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "query/decode/schema.h"

namespace jfrview {
namespace {

using Declaration = ElementTree::Element;

class ClassWriter {
 public:
  ClassWriter(const Metadata& metadata, const Type& type, bool with_ids)
      : metadata_(metadata), type_(type), with_ids_(with_ids) {}

  std::string Write(const Declaration& declaration) && {
    if (with_ids_) AddLine(fmt::format("// id: {}", type_.id));
    if (ShortName(type_) != type_.name) AddLine(fmt::format("@Name(\"{}\")", type_.name));
    AddAnnotations(declaration, "");
    const std::string_view parent = declaration.Attribute("superType");
    AddLine(fmt::format("class {}{}{} {{", ShortName(type_), parent.empty() ? "" : " extends ",
                        parent));
    size_t index = 0;
    for (const Declaration& child : declaration.children) {
      if (child.name != "field" || index == type_.fields.size()) continue;
      if (index != 0) text_ += '\n';
      const Field& field = type_.fields[index++];
      AddAnnotations(child, "  ");
      const Type& shown = field.ValueType();
      AddLine(fmt::format("  {}{} {};", ShortName(shown), field.array ? "[]" : "", field.name),
              field.type);
    }
    return std::move(text_) + "}\n\n";
  }

 private:
  // With ids, that of `type` follows in a comment.
  void AddLine(const std::string& line, const Type* type = nullptr) {
    text_ += PrintableBlock(line);
    if (with_ids_ && type != nullptr) {
      const size_t column = TextWidth(type_.name) + 10;
      const size_t width = TextWidth(line);
      text_ += fmt::format("{} // id={}", std::string(width > column ? 2 : column - width, ' '),
                           type->id);
    }
    text_ += '\n';
  }

  static std::string Argument(const Declaration& annotation, const Field& field) {
    std::vector<std::string_view> items = field.array
                                              ? annotation.ArrayAttribute(field.name)
                                              : std::vector{annotation.Attribute(field.name)};
    const std::string_view quote = field.type->encoding == Encoding::kString ? "\"" : "";
    const std::string joined = absl::StrJoin(
        items, ", ",
        [&](std::string* out, std::string_view item) { absl::StrAppend(out, quote, item, quote); });
    return items.size() == 1 ? joined : "{" + joined + "}";
  }

  void AddAnnotations(const Declaration& owner, std::string_view indent) {
    for (const Declaration& annotation : owner.children) {
      const Type* type =
          annotation.name == "annotation" ? metadata_.ReferencedType(annotation) : nullptr;
      if (type == nullptr || type->name == "jdk.jfr.Name") continue;
      const std::string name = fmt::format("{}@{}", indent, ShortName(*type));
      if (type->fields.empty()) {
        AddLine(name);
        continue;
      }
      const bool unnamed = type->fields.size() == 1 && type->fields.front().name == "value";
      const std::string arguments =
          absl::StrJoin(type->fields, ", ", [&](std::string* out, const Field& field) {
            absl::StrAppend(out, unnamed ? "" : field.name + "=", Argument(annotation, field));
          });
      AddLine(fmt::format("{}({})", name, arguments), type);
    }
  }

  const Metadata& metadata_;
  const Type& type_;
  const bool with_ids_;
  std::string text_;
};

// Plain types, then annotations, settings and events; within each by package and name.
using SortKey = std::tuple<int, std::string, std::string, int>;

SortKey SortKeyOf(const Type& type, std::string_view parent, int namesake) {
  constexpr std::string_view kParents[] = {"", "java.lang.annotation.Annotation",
                                           "jdk.jfr.SettingControl", "jdk.jfr.Event"};
  const auto* known = std::find(std::begin(kParents), std::end(kParents), parent);
  const int group = known == std::end(kParents) ? 1 : 2 * static_cast<int>(known - kParents);
  return {group, type.name.substr(0, type.name.rfind('.') + 1), type.name, namesake};
}

}  // namespace

StatusOr<std::string> DescribeTypes(Scan& scan, const EventFilter& filter, bool with_ids) {
  std::map<SortKey, std::string> classes;
  absl::flat_hash_set<std::string> seen;
  const std::vector<ChunkLocation>& chunks = scan.recording().chunks;
  for (const size_t index : InStoredOrder(chunks, scan.window())) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadMetadataBytes(chunks[index]));
    if (!seen.insert(bytes).second) continue;
    // Metadata keeps only what reading events needs.
    ASSIGN_OR_RETURN(const std::shared_ptr<const Metadata> metadata,
                     Metadata::Parse(AsBytes(bytes)));
    ASSIGN_OR_RETURN(const ElementTree tree, ElementTree::Read(ByteReader(AsBytes(bytes))));
    const std::vector<const Declaration*> declarations = tree.Classes();
    std::map<std::string_view, int> namesakes;
    for (const Type& type : metadata->types()) {
      if (filter.is_set() && !filter.Passes(type)) continue;
      const Declaration& declaration = *declarations[type.index];
      const auto [entry, is_new] = classes.try_emplace(
          SortKeyOf(type, declaration.Attribute("superType"), namesakes[type.name]++));
      if (is_new) entry->second = ClassWriter(*metadata, type, with_ids).Write(declaration);
    }
  }
  std::string text;
  for (const auto& [key, declaration] : classes) text += declaration;
  return text;
}

}  // namespace jfrview
