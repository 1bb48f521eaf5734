#include "writer/value_encoder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "writer/byte_writer.h"

namespace jfrview {
namespace {

// New keys are above this and take eight bytes. It is itself never defined.
constexpr uint64_t kUndefinedKey = uint64_t{1} << 55;

bool IsNull(const Content& content) {
  return std::holds_alternative<std::monostate>(content.value);
}

Status Misfit(const Type& type) { return UsageError("the value is not of type {}", type.name); }

template <typename Integer>
Status AppendInteger(const Type& type, const Content& content, std::string& out) {
  constexpr int64_t kNoValue = sizeof(Integer) >= 4 ? std::numeric_limits<Integer>::min() : 0;
  const int64_t* number = IsNull(content) ? &kNoValue : std::get_if<int64_t>(&content.value);
  if (number == nullptr) return Misfit(type);
  if (!std::in_range<Integer>(*number))
    return UsageError("{} is outside the range of {}", *number, type.name);
  if (sizeof(Integer) == 1) {
    AppendBigEndian(*number, 1, out);
  } else {
    AppendVarint(static_cast<std::make_unsigned_t<Integer>>(*number), out);
  }
  return OkStatus();
}

template <typename Real, typename Bits>
Status AppendReal(const Type& type, const Content& content, std::string& out) {
  constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
  const double* number = IsNull(content) ? &kNoValue : std::get_if<double>(&content.value);
  if (number == nullptr) return Misfit(type);
  if (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<Real>::max())
    return UsageError("{} is outside the range of {}", *number, type.name);
  AppendBigEndian(std::bit_cast<Bits>(static_cast<Real>(*number)), sizeof(Bits), out);
  return OkStatus();
}

Status AppendText(const Type& type, const Content& content, std::string& out) {
  if (IsNull(content)) {
    out += static_cast<char>(kNullString);
    return OkStatus();
  }
  const auto* text = std::get_if<std::string>(&content.value);
  if (text == nullptr) return Misfit(type);
  if (!IsAscii(*text) && RepairUtf8(*text) != *text) return UsageError("the text is not UTF-8");
  AppendString(*text, out);
  return OkStatus();
}

Content ZeroOf(const Field& field) {
  if (field.array || field.pooled) return {};
  switch (field.ValueType().encoding) {
    case Encoding::kStruct:
      return {Content::Members()};
    case Encoding::kString:
      return {};
    case Encoding::kFloat:
    case Encoding::kDouble:
      return {0.0};
    default:
      return {int64_t{0}};
  }
}

}  // namespace

Status ValueEncoder::AppendValue(const Type& type, const Content& content, std::string& out) {
  switch (type.encoding) {
    case Encoding::kStruct:
      return type.is_wrapper ? AppendField(type.fields.front(), content, out)
                             : AppendMembers(type, content, out);
    case Encoding::kBoolean:
    case Encoding::kByte:
      return AppendInteger<int8_t>(type, content, out);
    case Encoding::kChar:
      return AppendInteger<uint16_t>(type, content, out);
    case Encoding::kShort:
      return AppendInteger<int16_t>(type, content, out);
    case Encoding::kInt:
      return AppendInteger<int32_t>(type, content, out);
    case Encoding::kLong:
      return AppendInteger<int64_t>(type, content, out);
    case Encoding::kFloat:
      return AppendReal<float, uint32_t>(type, content, out);
    case Encoding::kDouble:
      return AppendReal<double, uint64_t>(type, content, out);
    default:
      return AppendText(type, content, out);
  }
}

Status ValueEncoder::AppendMembers(const Type& type, const Content& content, std::string& out) {
  const auto* members = std::get_if<Content::Members>(&content.value);
  if (members == nullptr && !IsNull(content)) return Misfit(type);
  for (const Field& field : type.fields) {
    if (members == nullptr) {
      RETURN_IF_ERROR(AppendField(field, content, out));
      continue;
    }
    const auto given = std::ranges::find(*members, field.name, &Content::Member::name);
    const Status status = given != members->end() ? AppendField(field, given->content, out)
                                                  : AppendField(field, ZeroOf(field), out);
    if (!status.ok()) return UsageError("{}.{}: {}", type.name, field.name, status.message());
  }
  return OkStatus();
}

Status ValueEncoder::AppendField(const Field& field, const Content& content, std::string& out) {
  if (!field.array) return AppendItem(field, content, out);
  const auto* items = std::get_if<Content::Items>(&content.value);
  if (items == nullptr && !IsNull(content)) return UsageError("the value is not a list");
  AppendVarint(items != nullptr ? items->size() : 0, out);
  if (items == nullptr) return OkStatus();
  for (const Content& item : *items) RETURN_IF_ERROR(AppendItem(field, item, out));
  return OkStatus();
}

Status ValueEncoder::AppendItem(const Field& field, const Content& content, std::string& out) {
  if (!field.pooled) return AppendValue(*field.type, content, out);
  if (IsNull(content)) {
    // Some pools define 0.
    AppendVarint(Find(*field.type, 0).ok() ? kUndefinedKey : 0, out);
  } else if (const auto* known = std::get_if<Content::Key>(&content.value)) {
    AppendVarint(known->key, out);
  } else {
    ASSIGN_OR_RETURN(const Content::Key defined, Define(*field.type, content));
    AppendVarint(defined.key, out);
  }
  return OkStatus();
}

StatusOr<Content::Key> ValueEncoder::Define(const Type& type, const Content& content) {
  std::string bytes;
  RETURN_IF_ERROR(AppendValue(type, content, bytes));
  // Unlike Abseil's, this hash is the same in every run.
  uint64_t key = kUndefinedKey + 1 + std::hash<std::string>()(bytes) % (kUndefinedKey - 1);
  for (;; ++key) {
    const auto [entry, is_new] = made_.try_emplace({type.index, key}, bytes);
    if (is_new) size_ += sizeof key + bytes.size();
    if (entry->second == bytes) return Content::Key{key};
  }
}

ByteReader ValueEncoder::Find(const Type& type, uint64_t key) const {
  if (const auto made = made_.find(ConstantPools::Name(type.index, key)); made != made_.end())
    return ByteReader(AsBytes(made->second));
  return existing_ != nullptr ? existing_->Find(type, key) : ByteReader();
}

}  // namespace jfrview
