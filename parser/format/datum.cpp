#include "parser/format/datum.h"

#include <bit>

#include "parser/format/layout.h"
#include "parser/format/strings.h"

namespace jfrview {
namespace {

void SkipItem(const Field& array, ByteReader& in) {
  if (array.pooled) {
    in.SkipVarints(1);
  } else {
    Skip(array.type->layout, in);
  }
}

}  // namespace

void Datum::Resolve() {
  for (;; field_ = &type().fields.front()) {
    if (field_->pooled) {
      constant_ = true;
      key_ = in_.Varint();
      in_ = chunk_->pools().Find(type(), key_);
      if (!in_.ok()) {
        if (key_ != 0) ++chunk_->damage().unresolved_constants;
        *this = {};
        return;
      }
    }
    if (!type().is_wrapper) return;
  }
}

ByteReader Datum::StartOf(const Field& member) const {
  if (is_null() || array_) return {};
  ByteReader in = in_;
  for (const Field& field : type().fields) {
    if (&field == &member)
      return chunk_->Spend((in_.left() - in.left()) / kSkippedPerUnit) ? in : ByteReader();
    Skip(field.layout, in);
  }
  return {};
}

Datum Datum::Member(const Field& member) const {
  const ByteReader in = StartOf(member);
  return in.ok() ? Datum(*chunk_, member, in) : Datum();
}

Datum Datum::Member(std::string_view name) const {
  const Field* member = is_null() ? nullptr : type().FindField(name);
  return member == nullptr ? Datum() : Member(*member);
}

Datum::Elements Datum::elements() const {
  Elements elements;
  if (array_) {
    elements.chunk_ = chunk_;
    elements.field_ = field_;
    elements.in_ = in_;
    elements.left_ = elements.in_.Count();
  }
  return elements;
}

Datum Datum::Elements::Next() {
  if (left_ != 0 && !chunk_->Spend(kUnitsPerItem)) left_ = 0;
  if (left_ == 0) return {};
  --left_;
  // Skipping late spares the commonest caller, who wants only the top frame.
  if (std::exchange(started_, true)) {
    const size_t before = in_.left();
    SkipItem(*field_, in_);
    chunk_->Spend((before - in_.left()) / kSkippedPerUnit);
  }
  return {*chunk_, *field_, in_, false};
}

int64_t Datum::Integer() const {
  if (is_null() || array_) return 0;
  ByteReader in = in_;
  switch (type().encoding) {
    case Encoding::kBoolean:
      return in.Byte() != 0 ? 1 : 0;
    case Encoding::kByte:
      return static_cast<int8_t>(in.Byte());
    case Encoding::kChar:
      return static_cast<uint16_t>(in.Varint());
    case Encoding::kShort:
      return static_cast<int16_t>(in.Varint());
    case Encoding::kInt:
      return static_cast<int32_t>(in.Varint());
    case Encoding::kLong:
      return static_cast<int64_t>(in.Varint());
    default:
      return 0;
  }
}

uint64_t Datum::Unsigned() const {
  const int64_t number = Integer();
  const Encoding encoding = is_null() ? Encoding::kLong : type().encoding;
  if (encoding == Encoding::kByte) return static_cast<uint8_t>(number);
  if (encoding == Encoding::kShort) return static_cast<uint16_t>(number);
  return encoding == Encoding::kInt ? static_cast<uint32_t>(number) : static_cast<uint64_t>(number);
}

double Datum::Real() const {
  if (is_null() || array_) return 0;
  ByteReader in = in_;
  if (type().encoding == Encoding::kFloat) {
    return std::bit_cast<float>(static_cast<uint32_t>(in.BigEndian(4)));
  }
  return type().encoding == Encoding::kDouble ? std::bit_cast<double>(in.BigEndian(8)) : 0;
}

bool Datum::ReadStringKey(uint64_t& key) const {
  return !is_null() && !array_ && type().encoding == Encoding::kString && ReadKeyOfString(in_, key);
}

std::optional<std::string> Datum::String() const {
  if (is_null() || array_ || type().encoding != Encoding::kString || chunk_->is_overspent())
    return std::nullopt;
  std::optional<std::string> text;
  ByteReader in = in_;
  StoredString stored = ReadString(in);
  if (auto* plain = std::get_if<std::string>(&stored)) text = std::move(*plain);
  if (const auto* pooled = std::get_if<StringKey>(&stored))
    text = chunk_->PooledString(pooled->key);
  if (text) chunk_->Spend(text->size());
  return text;
}

std::optional<std::string_view> Datum::String(std::string& storage) const {
  if (is_null() || array_ || type().encoding != Encoding::kString) return std::nullopt;
  if (const std::optional<std::string_view> text = AsciiString(in_))
    return chunk_->Spend(text->size()) ? text : std::nullopt;
  std::optional<std::string> text = String();
  if (!text) return std::nullopt;
  return storage = *std::move(text);
}

}  // namespace jfrview
