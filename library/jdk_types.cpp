#include "library/jdk_types.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/text.h"

namespace jfrview::jfr::internal {
namespace {

constexpr const char* kStringType = "java.lang.String";

// By FieldType.
constexpr const char* kTypeNames[] = {"boolean",
                                      "byte",
                                      "char",
                                      "short",
                                      "int",
                                      "long",
                                      "float",
                                      "double",
                                      kStringType,
                                      "long",
                                      "long",
                                      "java.lang.Thread",
                                      "java.lang.Class",
                                      "jdk.types.Method",
                                      "jdk.types.StackTrace"};

std::vector<Annotation> AnnotationsOf(Unit unit) {
  switch (unit) {
    case Unit::kBytes:
      return {Marked("DataAmount", "BYTES")};
    case Unit::kBytesPerSecond:
      return {Marked("DataAmount", "BYTES"), Marked("Frequency")};
    case Unit::kBits:
      return {Marked("DataAmount", "BITS")};
    case Unit::kBitsPerSecond:
      return {Marked("DataAmount", "BITS"), Marked("Frequency")};
    case Unit::kHertz:
      return {Marked("Frequency")};
    case Unit::kFraction:
      return {Marked("Percentage")};
    case Unit::kAddress:
      return {Marked("MemoryAddress")};
    default:
      return {};
  }
}

bool IsJavaName(std::string_view name) {
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; };
  return !name.empty() && !absl::ascii_isdigit(name.front()) && std::ranges::all_of(name, fits);
}

StatusOr<FieldDeclaration> DeclarationOf(const Field& field) {
  using enum FieldType;
  if (!IsJavaName(field.name)) return UsageError("it is not an ASCII Java name");
  if (field.type < kBoolean || field.type >= kStructure)
    return UsageError("its type cannot be declared");
  if (field.array)
    return UsageError("it cannot be an array, because the JDK's jfr tool would fail to print it");
  const bool is_number = field.type >= kByte && field.type <= kDouble && field.type != kChar;
  if (field.unit != Unit::kNone && !is_number) return UsageError("only a number can have a unit");
  FieldDeclaration declared{field.name, kTypeNames[static_cast<size_t>(field.type)],
                            field.type >= kThread, false, AnnotationsOf(field.unit)};
  if (field.type == kDuration) declared.annotations = {Marked("Timespan", "TICKS")};
  if (field.type == kTime) declared.annotations = {Marked("Timestamp", "TICKS")};
  if (!field.label.empty()) declared.annotations.push_back(Marked("Label", field.label));
  return declared;
}

}  // namespace

StatusOr<TypeDeclaration> DeclarationOf(const EventType& type) {
  const std::vector<std::string_view> words = absl::StrSplit(type.name, '.');
  if (!std::ranges::all_of(words, IsJavaName))
    return UsageError("'{}' is not an ASCII Java name such as com.shop.Order", type.name);
  TypeDeclaration declared{.name = type.name, .super_type = "jdk.jfr.Event"};
  std::string texts = type.label;
  if (!type.label.empty()) declared.annotations.push_back(Marked("Label", type.label));
  if (!type.categories.empty()) declared.annotations.push_back(Marked("Category"));
  for (const std::string& category : type.categories) {
    auto& values = declared.annotations.back().attributes;
    values.emplace_back(fmt::format("value-{}", values.size()), category);
    texts += " " + category;
  }
  std::vector<Field> fields = {{"startTime", FieldType::kTime, "Start Time"},
                               {"duration", FieldType::kDuration, "Duration"},
                               {"eventThread", FieldType::kThread, "Event Thread"},
                               {"stackTrace", FieldType::kStackTrace, "Stack Trace"}};
  const std::vector<Field> implicit = fields;
  // A type that was read has them too.
  std::ranges::copy_if(type.fields, std::back_inserter(fields), [&](const Field& field) {
    return std::ranges::none_of(implicit, [&](const Field& one) {
      return one.name == field.name && one.type == field.type;
    });
  });
  absl::flat_hash_set<std::string_view> names;
  for (const Field& field : fields) {
    StatusOr<FieldDeclaration> one = DeclarationOf(field);
    if (!names.insert(field.name).second) one = UsageError("the type has that field already");
    if (!one.ok()) return UsageError("{}.{}: {}", type.name, field.name, one.status().message());
    declared.fields.push_back(*std::move(one));
    texts += " " + field.label;
  }
  if (RepairUtf8(texts) != texts) return UsageError("a label of {} is not UTF-8", type.name);
  return declared;
}

}  // namespace jfrview::jfr::internal
