#include "parser/metadata.h"

#include <absl/strings/numbers.h>

#include "parser/layout.h"

namespace jfrview {
namespace {

using Element = ElementTree::Element;

// Ids below this are found by index, which the loop over all events depends on.
constexpr uint64_t kSmallIds = 1 << 14;

// The JDK has about 300 types, with up to 20 fields. Several steps take time by the square of
// these.
constexpr size_t kMaxTypes = 20'000;
constexpr size_t kMaxFields = 2'000;

template <typename Value, size_t N>
Value Lookup(const std::pair<std::string_view, Value> (&table)[N], std::string_view key,
             Value otherwise) {
  for (const auto& [name, value] : table) {
    if (name == key) return value;
  }
  return otherwise;
}

constexpr std::pair<std::string_view, Encoding> kPrimitives[] = {
    {"boolean", Encoding::kBoolean},
    {"byte", Encoding::kByte},
    {"char", Encoding::kChar},
    {"short", Encoding::kShort},
    {"int", Encoding::kInt},
    {"long", Encoding::kLong},
    {"float", Encoding::kFloat},
    {"double", Encoding::kDouble},
    {"java.lang.String", Encoding::kString}};

constexpr std::pair<std::string_view, Measure> kTimespanUnits[] = {
    {"TICKS", Measure::kTimespanTicks},
    {"MICROSECONDS", Measure::kTimespanMicros},
    {"MILLISECONDS", Measure::kTimespanMillis},
    {"SECONDS", Measure::kTimespanSeconds}};

std::string_view ValueOf(const Element* annotation) {
  return annotation == nullptr ? "" : annotation->Attribute("value");
}

// Some writers leave these attributes out, or put no numbers in them.
int ZoneOffsetOf(const Element& root) {
  constexpr int64_t kWidestOffset = 18 * 3600;
  int64_t millis = 0;
  for (const Element& section : root.children) {
    if (section.name != "region") continue;
    for (const std::string_view name : {"gmtOffset", "dst"}) {
      if (int part = 0; absl::SimpleAtoi(section.Attribute(name), &part)) millis += part;
    }
  }
  return std::abs(millis / 1000) <= kWidestOffset ? static_cast<int>(millis / 1000) : 0;
}

}  // namespace

StatusOr<std::shared_ptr<const Metadata>> Metadata::Parse(std::span<const uint8_t> bytes) {
  ASSIGN_OR_RETURN(const ElementTree tree, ElementTree::Read(ByteReader(bytes)));
  const std::vector<const Element*> classes = tree.Classes();
  if (classes.empty()) return DataError("its metadata declares no types");
  if (classes.size() > kMaxTypes)
    return DataError("it has more than {} types, which is the limit", kMaxTypes);

  // Ids can point forward, hence several passes.
  auto metadata = std::make_shared<Metadata>();
  metadata->zone_offset_ = ZoneOffsetOf(tree.root());
  metadata->types_.resize(classes.size());
  for (size_t i = 0; i < classes.size(); ++i) {
    metadata->types_[i].index = i;
    RETURN_IF_ERROR(metadata->Declare(*classes[i], metadata->types_[i]));
  }
  for (Type& type : metadata->types_) {
    type.is_content_type =
        metadata->FindAnnotation(*classes[type.index], "jdk.jfr.ContentType") != nullptr;
  }
  for (Type& type : metadata->types_) RETURN_IF_ERROR(metadata->Define(*classes[type.index], type));
  RETURN_IF_ERROR(CompileLayouts(metadata->types_));
  return metadata;
}

const Type* Metadata::FindType(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

Status Metadata::Declare(const Element& element, Type& type) {
  type.name = element.Attribute("name");
  if (!absl::SimpleAtoi(element.Attribute("id"), &type.id)) {
    return DataError("type {} has no id", type.name);
  }
  type.encoding = Lookup(kPrimitives, type.name, Encoding::kStruct);
  type.is_event = element.Attribute("superType") == "jdk.jfr.Event";
  if (type.id < kSmallIds) {
    if (type.id >= by_small_id_.size()) by_small_id_.resize(type.id + 1);
    by_small_id_[type.id] = &type;
  } else {
    by_large_id_[type.id] = &type;
  }
  by_name_.emplace(type.name, &type);
  return OkStatus();
}

Status Metadata::Define(const Element& element, Type& type) const {
  type.label = ValueOf(FindAnnotation(element, "jdk.jfr.Label"));
  type.experimental = FindAnnotation(element, "jdk.jfr.Experimental") != nullptr;
  if (const Element* category = FindAnnotation(element, "jdk.jfr.Category")) {
    for (const std::string_view name : category->ArrayAttribute("value"))
      type.categories.emplace_back(name);
  }
  if (type.encoding != Encoding::kStruct) return OkStatus();
  for (const Element& child : element.children) {
    if (child.name == "field")
      RETURN_IF_ERROR(DefineField(child, type, type.fields.emplace_back()));
  }
  if (type.fields.size() > kMaxFields)
    return DataError("type {} has more than {} fields, which is the limit", type.name, kMaxFields);
  type.is_wrapper = element.Attribute("simpleType") == "true" && type.fields.size() == 1 &&
                    !type.fields.front().array;
  return OkStatus();
}

Status Metadata::DefineField(const Element& element, const Type& owner, Field& field) const {
  field.name = element.Attribute("name");
  field.type = ReferencedType(element);
  if (field.type == nullptr) {
    return DataError("field {} of {} has a type that is not declared", field.name, owner.name);
  }
  field.pooled = element.Attribute("constantPool") == "true";
  const std::string_view dimension = element.Attribute("dimension");
  field.array = !dimension.empty() && dimension != "0";
  field.label = ValueOf(FindAnnotation(element, "jdk.jfr.Label"));
  field.is_unsigned = FindAnnotation(element, "jdk.jfr.Unsigned") != nullptr;
  field.contextual = FindAnnotation(element, "jdk.jfr.Contextual") != nullptr;
  for (const Element& annotation : element.children) {
    const Type* type = ReferencedType(annotation);
    field.has_content_type |= type != nullptr && type->is_content_type;
  }
  field.measure = MeasureOf(element);
  return OkStatus();
}

// Some writers put the type's name where its id belongs.
const Type* Metadata::ReferencedType(const Element& element) const {
  const std::string_view reference = element.Attribute("class");
  uint64_t id = 0;
  return absl::SimpleAtoi(reference, &id) ? FindType(id) : FindType(reference);
}

const Element* Metadata::FindAnnotation(const Element& element, std::string_view name) const {
  for (const Element& child : element.children) {
    if (child.name != "annotation") continue;
    const Type* type = ReferencedType(child);
    if (type != nullptr && type->name == name) return &child;
  }
  return nullptr;
}

Measure Metadata::MeasureOf(const Element& field) const {
  if (const Element* timespan = FindAnnotation(field, "jdk.jfr.Timespan")) {
    return Lookup(kTimespanUnits, ValueOf(timespan), Measure::kTimespanNanos);
  }
  if (const Element* timestamp = FindAnnotation(field, "jdk.jfr.Timestamp")) {
    return ValueOf(timestamp) == "TICKS" ? Measure::kTimestampTicks : Measure::kTimestampMillis;
  }
  const bool rate = FindAnnotation(field, "jdk.jfr.Frequency") != nullptr;
  if (const Element* amount = FindAnnotation(field, "jdk.jfr.DataAmount")) {
    if (ValueOf(amount) == "BITS") return rate ? Measure::kBitsPerSecond : Measure::kBits;
    return rate ? Measure::kBytesPerSecond : Measure::kBytes;
  }
  if (rate) return Measure::kHertz;
  if (FindAnnotation(field, "jdk.jfr.Percentage") != nullptr) return Measure::kFraction;
  if (FindAnnotation(field, "jdk.jfr.MemoryAddress") != nullptr) return Measure::kAddress;
  return Measure::kNone;
}

}  // namespace jfrview
