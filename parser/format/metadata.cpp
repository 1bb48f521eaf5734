#include "parser/format/metadata.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <absl/hash/hash.h>
#include <absl/strings/numbers.h>

#include "base/text.h"
#include "parser/format/layout.h"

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

// Those of one type or field, each looked up once.
class Annotations {
 public:
  Annotations(const Metadata& metadata, const Element& owner) {
    for (const Element& child : owner.children) {
      const Type* type = child.name == "annotation" ? metadata.ReferencedType(child) : nullptr;
      if (type != nullptr) all_.emplace_back(type, &child);
    }
  }

  // Null if there is none.
  const Element* Find(std::string_view name) const {
    for (const auto& [type, element] : all_) {
      if (type->name == name) return element;
    }
    return nullptr;
  }
  bool Has(std::string_view name) const { return Find(name) != nullptr; }
  bool HasContentType() const {
    return std::any_of(all_.begin(), all_.end(),
                       [](const auto& one) { return one.first->is_content_type; });
  }

 private:
  absl::InlinedVector<std::pair<const Type*, const Element*>, 8> all_;
};

Measure MeasureOf(const Annotations& field) {
  if (const Element* timespan = field.Find("jdk.jfr.Timespan")) {
    return Lookup(kTimespanUnits, ValueOf(timespan), Measure::kTimespanNanos);
  }
  if (const Element* timestamp = field.Find("jdk.jfr.Timestamp")) {
    return ValueOf(timestamp) == "TICKS" ? Measure::kTimestampTicks : Measure::kTimestampMillis;
  }
  const bool rate = field.Has("jdk.jfr.Frequency");
  if (const Element* amount = field.Find("jdk.jfr.DataAmount")) {
    if (ValueOf(amount) == "BITS") return rate ? Measure::kBitsPerSecond : Measure::kBits;
    return rate ? Measure::kBytesPerSecond : Measure::kBytes;
  }
  if (rate) return Measure::kHertz;
  if (field.Has("jdk.jfr.Percentage")) return Measure::kFraction;
  return field.Has("jdk.jfr.MemoryAddress") ? Measure::kAddress : Measure::kNone;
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
  metadata->fingerprint_ = absl::HashOf(AsChars(bytes));
  metadata->zone_offset_ = ZoneOffsetOf(tree.root());
  metadata->types_.resize(classes.size());
  for (size_t i = 0; i < classes.size(); ++i) {
    metadata->types_[i].index = i;
    RETURN_IF_ERROR(metadata->Declare(*classes[i], metadata->types_[i]));
  }
  for (Type& type : metadata->types_) {
    type.is_content_type = Annotations(*metadata, *classes[type.index]).Has("jdk.jfr.ContentType");
  }
  for (Type& type : metadata->types_) RETURN_IF_ERROR(metadata->Define(*classes[type.index], type));
  RETURN_IF_ERROR(CompileLayouts(metadata->types_));
  return metadata;
}

const Type* Metadata::FindType(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Type* Metadata::FindByLargeId(uint64_t id) const {
  const auto found = by_large_id_.find(id);
  return found == by_large_id_.end() ? nullptr : found->second;
}

size_t Metadata::MemoryUsed() const {
  // For layouts, categories and the tables that find a type.
  constexpr size_t kBesides = 64;
  size_t size = by_small_id_.capacity() * sizeof(void*);
  for (const Type& type : types_) {
    size += sizeof type + type.name.size() + type.label.size() + 4 * kBesides;
    for (const Field& field : type.fields)
      size += sizeof field + field.name.size() + field.label.size() + kBesides;
  }
  return size;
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
  const Annotations annotations(*this, element);
  type.label = ValueOf(annotations.Find("jdk.jfr.Label"));
  type.experimental = annotations.Has("jdk.jfr.Experimental");
  if (const Element* category = annotations.Find("jdk.jfr.Category")) {
    for (const std::string_view name : category->ArrayAttribute("value"))
      type.categories.emplace_back(name);
  }
  if (type.encoding != Encoding::kStruct) return OkStatus();
  type.fields.reserve(std::count_if(element.children.begin(), element.children.end(),
                                    [](const Element& child) { return child.name == "field"; }));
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
  field.index = owner.fields.size() - 1;
  field.name = element.Attribute("name");
  field.type = ReferencedType(element);
  if (field.type == nullptr) {
    return DataError("field {} of {} has a type that is not declared", field.name, owner.name);
  }
  field.pooled = element.Attribute("constantPool") == "true";
  const std::string_view dimension = element.Attribute("dimension");
  field.array = !dimension.empty() && dimension != "0";
  const Annotations annotations(*this, element);
  field.label = ValueOf(annotations.Find("jdk.jfr.Label"));
  field.is_unsigned = annotations.Has("jdk.jfr.Unsigned");
  field.contextual = annotations.Has("jdk.jfr.Contextual");
  field.has_content_type = annotations.HasContentType();
  field.measure = MeasureOf(annotations);
  return OkStatus();
}

// Some writers put the type's name where its id belongs.
const Type* Metadata::ReferencedType(const Element& element) const {
  const std::string_view reference = element.Attribute("class");
  uint64_t id = 0;
  return absl::SimpleAtoi(reference, &id) ? FindType(id) : FindType(reference);
}

}  // namespace jfrview
