#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parser/format/byte_reader.h"
#include "parser/format/chunk.h"
#include "parser/format/layout.h"
#include "parser/format/types.h"

namespace jfrview {

// A value in a chunk, not yet decoded. Pool keys are already followed and wrappers opened. It is
// cheap to copy and valid as long as its Chunk if it is part of a constant, and otherwise as long
// as its record. Asking a null for anything gives null, or zero.
class Datum {
 public:
  class Elements;

  Datum() = default;
  // The value of `field` that starts at `in`.
  Datum(Chunk& chunk, const Field& field, ByteReader in) : Datum(chunk, field, in, field.array) {}

  // The same, but of an array it is the one element that starts there.
  static Datum Item(Chunk& chunk, const Field& field, ByteReader in) {
    return {chunk, field, in, false};
  }

  bool is_null() const { return field_ == nullptr; }
  bool is_array() const { return array_; }
  bool is_structure() const {
    return !is_null() && !array_ && type().encoding == Encoding::kStruct;
  }
  // It came from a constant pool.
  bool is_constant() const { return constant_; }
  // For an array, the type of its elements. Not for a null.
  const Type& type() const { return *field_->type; }
  // The key, if the value came from a constant pool; otherwise 0.
  uint64_t key() const { return key_; }
  // It is itself the constant that key() names, and no part of one.
  bool has_own_key() const { return constant_ && field_->pooled; }
  // Never equal for two constants. In a chunk that is all in memory, always equal for one.
  const uint8_t* address() const { return in_.position(); }

  // `member` must be a field of type().
  Datum Member(const Field& member) const;
  // Null if type() has no such field.
  Datum Member(std::string_view name) const;
  // Calls visit(const Field&, const Datum&) for each member of a structure.
  template <typename Visit>
  void ForEachMember(Visit visit) const {
    if (is_null() || array_) return;
    ByteReader in = in_;
    for (const Field& field : type().fields) {
      visit(field, Datum(*chunk_, field, in));
      // The frames of a stack trace come last, and are most of its bytes.
      if (&field != &type().fields.back()) Skip(field.layout, in);
    }
    chunk_->Spend((in_.left() - in.left()) / kSkippedPerUnit);
  }

  // The key in a pooled member, which is not looked up. 0 for a null.
  uint64_t KeyOf(const Field& member) const { return StartOf(member).Varint(); }
  Elements elements() const;

  // A boolean, char or integer, narrowed to its declared width and sign-extended.
  int64_t Integer() const;
  // The same, zero-extended.
  uint64_t Unsigned() const;

  // A float or double.
  double Real() const;
  // False unless it is a string that only refers to the pool of strings.
  bool ReadStringKey(uint64_t& key) const;

  // Empty if null or no string.
  std::optional<std::string> String() const;
  // The same, in the chunk's own bytes if it can be, and otherwise in `storage`.
  std::optional<std::string_view> String(std::string& storage) const;

 private:
  static constexpr uint64_t kSkippedPerUnit = 4;
  static constexpr uint64_t kUnitsPerItem = 16;

  Datum(Chunk& chunk, const Field& field, ByteReader in, bool array)
      : chunk_(&chunk), field_(&field), in_(in), array_(array) {
    if (!array && (field.pooled || field.type->is_wrapper)) Resolve();
  }
  void Resolve();
  ByteReader StartOf(const Field& member) const;

  Chunk* chunk_ = nullptr;
  const Field* field_ = nullptr;
  ByteReader in_;
  uint64_t key_ = 0;
  bool array_ = false;
  bool constant_ = false;
};

// Steps through an array.
class Datum::Elements {
 public:
  uint64_t left() const { return left_; }
  // Null once none are left.
  Datum Next();

 private:
  friend class Datum;

  Chunk* chunk_ = nullptr;
  const Field* field_ = nullptr;
  ByteReader in_;
  uint64_t left_ = 0;
  bool started_ = false;
};

}  // namespace jfrview
