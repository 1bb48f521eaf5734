#include "query/value.h"

#include <algorithm>
#include <cmath>

#include <absl/hash/hash.h>

#include "base/saturating.h"

namespace jfrview {

struct Value::Object {
  // The text, the brief text, the qualifier and the identity, in one allocation.
  std::string parts;
  size_t text_size = 0;
  size_t brief_size = 0;
  size_t qualifier_size = 0;
  std::vector<Value> items;
  size_t hash = 0;
  size_t weight = 0;

  std::string_view Part(size_t start, size_t size) const {
    return std::string_view(parts).substr(start, size);
  }
  std::string_view text() const { return Part(0, text_size); }
  std::string_view brief() const { return brief_size == 0 ? text() : Part(text_size, brief_size); }
  std::string_view qualifier() const { return Part(text_size + brief_size, qualifier_size); }
  std::string_view key() const {
    const size_t start = text_size + brief_size + qualifier_size;
    return start == parts.size() ? text() : Part(start, parts.size());
  }
};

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

Value Value::Unsigned(uint64_t value) {
  return value > INT64_MAX ? Value(value) : Integer(static_cast<int64_t>(value));
}

Value Value::Real(double value) { return std::isnan(value) ? Value() : Value(value); }

Value Value::Text(std::string text) {
  const size_t size = text.size();
  return Of({.parts = std::move(text), .text_size = size});
}

Value Value::Named(Pieces text, Pieces brief, Pieces identity, std::string_view qualifier) {
  const auto size_of = [](Pieces pieces) {
    size_t size = 0;
    for (const std::string_view piece : pieces) size += piece.size();
    return size;
  };
  Object object{
      .text_size = size_of(text), .brief_size = size_of(brief), .qualifier_size = qualifier.size()};
  object.parts.reserve(object.text_size + object.brief_size + qualifier.size() + size_of(identity));
  for (const Pieces pieces : {text, brief, {qualifier}, identity}) {
    for (const std::string_view piece : pieces) object.parts += piece;
  }
  return Of(std::move(object));
}

Value Value::Qualified() const {
  const Object* content = object();
  if (content == nullptr || content->qualifier().empty()) return *this;
  return Named({text(), " (", qualifier(), ")"}, {brief(), " (", qualifier(), ")"},
               {content->key()}, "");
}

std::string_view Value::qualifier() const { return is_object() ? object()->qualifier() : ""; }

Value Value::List(std::vector<Value> items) { return Of({.items = std::move(items)}); }

Value Value::Of(Object object) {
  object.hash = absl::HashOf(object.key());
  object.weight = object.text_size;
  for (const Value& item : object.items) {
    object.hash = absl::HashOf(object.hash, item.Hash());
    object.weight += item.weight() + 1;
  }
  return Value(ObjectRef(std::make_shared<Object>(std::move(object))));
}

const Value::Object* Value::object() const {
  const auto* reference = std::get_if<ObjectRef>(&content_);
  return reference != nullptr ? reference->get() : nullptr;
}

// A long double holds every 64-bit integer exactly.
long double Value::Exact() const {
  if (const auto* number = std::get_if<int64_t>(&content_)) return *number;
  if (const auto* number = std::get_if<uint64_t>(&content_)) return *number;
  if (const auto* number = std::get_if<double>(&content_)) return *number;
  return 0;
}

int64_t Value::Truncated() const { return SaturatingCast(real()); }

double Value::real() const { return static_cast<double>(Exact()); }

std::string_view Value::text() const {
  const Object* content = object();
  if (content == nullptr) return {};
  return content->items.empty() ? content->text() : content->items.front().text();
}

std::string_view Value::brief() const {
  const Object* content = object();
  if (content == nullptr) return {};
  if (!content->items.empty()) return content->items.front().brief();
  return content->brief();
}

std::span<const Value> Value::items() const {
  const Object* content = object();
  return content != nullptr ? std::span<const Value>(content->items) : std::span<const Value>();
}

size_t Value::weight() const { return is_object() ? object()->weight : 2; }

std::weak_ordering Compare(const Value& a, const Value& b) {
  if (a.is_integer() && b.is_integer()) return a.integer() <=> b.integer();
  if (a.is_null() || b.is_null()) return b.is_null() <=> a.is_null();
  const Value::Object* left = a.object();
  const Value::Object* right = b.object();
  if (left == nullptr || right == nullptr) {
    if (left != right) return (left != nullptr) <=> (right != nullptr);
    if (a.Exact() == b.Exact()) return std::weak_ordering::equivalent;
    return a.Exact() < b.Exact() ? std::weak_ordering::less : std::weak_ordering::greater;
  }
  if (left == right) return std::weak_ordering::equivalent;
  if (left->items.empty() || right->items.empty()) return a.text() <=> b.text();
  return std::lexicographical_compare_three_way(
      left->items.begin(), left->items.end(), right->items.begin(), right->items.end(),
      [](const Value& x, const Value& y) { return Compare(x, y); });
}

bool operator==(const Value& a, const Value& b) {
  const Value::Object* left = a.object();
  const Value::Object* right = b.object();
  if (left == nullptr || right == nullptr) return Compare(a, b) == 0;
  return left == right ||
         (left->hash == right->hash && left->key() == right->key() && left->items == right->items);
}

size_t Value::Hash() const {
  if (const Object* content = object()) return content->hash;
  // By the double, since 1 and 1.0 are equal.
  return is_null() ? 0 : absl::HashOf(is_integer() ? static_cast<double>(integer()) : real());
}

}  // namespace jfrview
