#include "query/values/value.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <new>

#include <absl/hash/hash.h>

#include "base/code_table.h"
#include "base/saturating.h"
#include "query/values/value_pool.h"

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
  // Its lengths have 29 bits or more.
  if (following >= size_t{1} << 30) throw std::bad_alloc();
  return new (::operator new(sizeof(Object) + following)) Object;
}

void Value::Release(const Object* object) {
  // The last owner needs no atomic step, and most values have one owner.
  if (object->references.load(std::memory_order_acquire) != 1 &&
      object->references.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  if (object->code_size != 0) {
    std::destroy_at(&object->pool());
  } else {
    std::destroy_n(reinterpret_cast<const Value*>(object + 1), object->item_count);
  }
  ::operator delete(const_cast<Object*>(object));
}

Items Value::items() const {
  Items items;
  if (!is_object()) return items;
  const Object& list = *object();
  items.size_ = list.item_count;
  items.code_size_ = list.code_size;
  items.values_ =
      list.code_size != 0 ? list.pool()->values() : reinterpret_cast<const Value*>(&list + 1);
  if (list.code_size != 0) items.codes_ = list.codes().data();
  return items;
}

std::vector<Value> Items::ToVector() const { return {begin(), end()}; }

size_t Value::MemoryUsed() const {
  if (!is_object()) return 0;
  const Object& one = *object();
  const size_t item_size = one.code_size != 0 ? one.code_size : sizeof(Value);
  return 2 * sizeof(Object) + (one.item_count == 0 ? one.end : one.item_count * item_size);
}

Value Value::Named(Pieces text, Pieces brief, Pieces identity, std::string_view qualifier) {
  size_t size = qualifier.size();
  for (const Pieces pieces : {text, brief, identity}) {
    for (const std::string_view piece : pieces) size += piece.size();
  }
  Object* object = NewObject(size);
  char* const start = reinterpret_cast<char*>(object + 1);
  char* end = start;
  const auto append = [&](Pieces pieces) {
    for (const std::string_view piece : pieces) {
      if (piece.size() == 1) *end = piece[0];
      if (piece.size() > 1) std::memcpy(end, piece.data(), piece.size());
      end += piece.size();
    }
    return end - start;
  };
  object->text_end = append(text);
  object->brief_end = append(brief);
  object->qualifier_end = append({qualifier});
  object->end = append(identity);
  object->hash = absl::HashOf(object->key());
  return {Form::kObject, std::bit_cast<uint64_t>(object)};
}

Value Value::Qualified() const {
  if (qualifier().empty()) return *this;
  return Named({text(), " (", qualifier(), ")"}, {brief(), " (", qualifier(), ")"},
               {object()->key()}, "");
}

template <typename SummaryAt>
Value Value::Sealed(Object* list, const SummaryAt& summary_at) {
  uint64_t hash = 0;
  uint64_t weight = 0;
  for (size_t i = 0, count = list->item_count; i < count; ++i) {
    const ValuePool::Summary item = summary_at(i);
    hash = std::rotl(hash, 23) * 5 + item.hash;
    weight += item.weight + 1;
  }
  list->hash = MixBits(hash);
  list->end = std::min<uint64_t>(weight, UINT32_MAX);
  return {Form::kObject, std::bit_cast<uint64_t>(list)};
}

Value Value::List(std::vector<Value> items) {
  if (items.empty()) return Text("");
  Object* object = NewObject(items.size() * sizeof(Value));
  object->item_count = items.size();
  auto* const moved = reinterpret_cast<Value*>(object + 1);
  std::uninitialized_move(items.begin(), items.end(), moved);
  return Sealed(object,
                [&](size_t i) { return ValuePool::Summary{moved[i].Hash(), moved[i].weight()}; });
}

Value Value::Packed(std::shared_ptr<const ValuePool> pool, std::span<const uint32_t> codes) {
  if (codes.empty()) return Text("");
  uint32_t bits = 0;
  for (const uint32_t code : codes) bits |= code;
  const size_t code_size = bits <= UINT16_MAX ? 2 : 4;
  Object* object = NewObject(sizeof pool + codes.size() * code_size);
  object->item_count = codes.size();
  object->code_size = code_size;
  void* room = new (object + 1) std::shared_ptr<const ValuePool>(std::move(pool)) + 1;
  if (code_size == 2) {
    std::ranges::copy(codes, static_cast<uint16_t*>(room));
  } else {
    std::ranges::copy(codes, static_cast<uint32_t*>(room));
  }
  const ValuePool::Summary* summaries = object->pool()->summaries();
  return Sealed(object, [&](size_t i) { return summaries[codes[i]]; });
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
  if (a.object()->item_count == 0 || b.object()->item_count == 0) return a.text() <=> b.text();
  const Items first = a.items();
  const Items second = b.items();
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (&first[i] == &second[i]) continue;
    if (const std::weak_ordering order = Compare(first[i], second[i]); order != 0) return order;
  }
  return first.size() <=> second.size();
}

bool Value::AreEqual(const Value& a, const Value& b) {
  if (!a.is_object() || !b.is_object()) return Compare(a, b) == 0;
  const Object& first = *a.object();
  const Object& second = *b.object();
  if (first.hash != second.hash || first.item_count != second.item_count) return false;
  if (first.item_count == 0) return first.key() == second.key();
  if (first.code_size != 0 && second.code_size != 0 && first.pool() == second.pool() &&
      first.codes() == second.codes())
    return true;
  return std::ranges::equal(a.items(), b.items());
}

// 1 and 1.0 are equal.
size_t Value::HashOfNumber() const {
  if (is_null()) return 0;
  if (is_integer()) return absl::HashOf(integer());
  return real() == static_cast<double>(Truncated()) && real() < 0x1p63 ? absl::HashOf(Truncated())
                                                                       : absl::HashOf(real());
}

}  // namespace jfrview
