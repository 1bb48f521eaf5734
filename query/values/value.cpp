#include "query/values/value.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include <absl/hash/hash.h>

#include "base/saturating.h"

namespace jfrview {

std::optional<ValueType> CommonType(ValueType a, ValueType b) {
  if (a == b || b.kind == Kind::kNull) return a;
  if (a.kind == Kind::kNull) return b;
  if (a.kind == Kind::kNumber && b.kind == Kind::kNumber) {
    if (a.unit == Unit::kNone) return b;
    return b.unit == Unit::kNone ? std::optional(a) : std::nullopt;
  }
  const auto is_name = [](ValueType type) { return type.is_textual() && type.kind < Kind::kList; };
  return is_name(a) && is_name(b) ? std::optional(ValueType{Kind::kText}) : std::nullopt;
}

std::string_view Describe(ValueType type) {
  constexpr std::string_view kKinds[] = {
      "null",          "true or false",  "a number",
      "a duration",    "a time",         "a character",
      "text",          "a thread",       "a thread group",
      "a class",       "a class loader", "a method",
      "a stack trace", "a list",         "values of several types"};
  constexpr std::string_view kUnits[] = {
      "a number",          "an amount of bytes", "bytes a second",
      "an amount of bits", "bits a second",      "a frequency",
      "a percentage",      "an address",         "an id"};
  return type.kind == Kind::kNumber ? kUnits[static_cast<size_t>(type.unit)]
                                    : kKinds[static_cast<size_t>(type.kind)];
}

Value Value::Real(double value) {
  return std::isnan(value) ? Value() : Value(Form::kReal, std::bit_cast<uint64_t>(value));
}

Value::Object* Value::NewObject(size_t following) {
  constexpr size_t kAllocatorsShare = 16;
  return new (::operator new(sizeof(Object) + following))
      Object{.memory = sizeof(Object) + following + kAllocatorsShare};
}

void Value::Release(const Object* object) {
  if (object->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  std::destroy(object->items().begin(), object->items().end());
  ::operator delete(const_cast<Object*>(object));
}

Value Value::Named(Pieces text, Pieces brief, Pieces identity, std::string_view qualifier) {
  size_t size = qualifier.size();
  for (const Pieces pieces : {text, brief, identity}) {
    for (const std::string_view piece : pieces) size += piece.size();
  }
  Object* object = NewObject(size);
  const auto append = [object](Pieces pieces) {
    for (const std::string_view piece : pieces)
      object->end += piece.copy(reinterpret_cast<char*>(object + 1) + object->end, piece.size());
    return object->end;
  };
  object->weight = object->text_end = append(text);
  object->brief_end = append(brief);
  object->qualifier_end = append({qualifier});
  append(identity);
  object->hash = absl::HashOf(object->key());
  return {Form::kObject, std::bit_cast<uint64_t>(object)};
}

Value Value::Qualified() const {
  if (qualifier().empty()) return *this;
  return Named({text(), " (", qualifier(), ")"}, {brief(), " (", qualifier(), ")"},
               {object()->key()}, "");
}

Value Value::List(std::vector<Value> items) {
  Object* object = NewObject(items.size() * sizeof(Value));
  object->hash = absl::HashOf(std::string_view());
  for (const Value& item : items) {
    object->hash = absl::HashOf(object->hash ^ item.Hash());
    object->weight += item.weight() + 1;
    object->memory += item.MemoryUsed();
  }
  object->item_count = items.size();
  std::uninitialized_move(items.begin(), items.end(), reinterpret_cast<Value*>(object + 1));
  return {Form::kObject, std::bit_cast<uint64_t>(object)};
}

const Value::Object* Value::FirstLeaf() const {
  static const Object kEmpty;
  const Value& first = items().front();
  return first.is_object() ? first.Shown() : &kEmpty;
}

// A long double holds every 64-bit integer exactly.
long double Value::Exact() const {
  if (is_integer()) return integer();
  return is_huge() ? static_cast<long double>(bits_) : real();
}

int64_t Value::Truncated() const { return SaturatingCast(real()); }

double Value::real() const {
  if (is_integer()) return static_cast<double>(integer());
  if (is_huge()) return static_cast<double>(bits_);
  return form_ == Form::kReal ? std::bit_cast<double>(bits_) : 0;
}

std::weak_ordering Value::CompareAny(const Value& a, const Value& b) {
  if (a.is_null() || b.is_null()) return b.is_null() <=> a.is_null();
  if (!a.is_object() || !b.is_object()) {
    if (a.is_object() != b.is_object()) return a.is_object() <=> b.is_object();
    if (a.Exact() == b.Exact()) return std::weak_ordering::equivalent;
    return a.Exact() < b.Exact() ? std::weak_ordering::less : std::weak_ordering::greater;
  }
  if (a.bits_ == b.bits_) return std::weak_ordering::equivalent;
  if (a.items().empty() || b.items().empty()) return a.text() <=> b.text();
  return std::lexicographical_compare_three_way(
      a.items().begin(), a.items().end(), b.items().begin(), b.items().end(),
      [](const Value& x, const Value& y) { return Compare(x, y); });
}

bool Value::AreEqual(const Value& a, const Value& b) {
  if (!a.is_object() || !b.is_object()) return Compare(a, b) == 0;
  return a.Hash() == b.Hash() && a.object()->key() == b.object()->key() &&
         std::equal(a.items().begin(), a.items().end(), b.items().begin(), b.items().end());
}

// By the double, since 1 and 1.0 are equal.
size_t Value::HashOfNumber() const { return is_null() ? 0 : absl::HashOf(real()); }

}  // namespace jfrview
