#include "parser/format/strings.h"

#include "base/text.h"

namespace jfrview {
namespace {

std::string ReadUtf16(ByteReader& in) {
  const uint64_t units = in.Count();
  if (IsAscii(AsChars(in.rest().first(units)))) return std::string(AsChars(in.Take(units)));
  Utf8Builder builder;
  for (uint64_t i = 0; i < units; ++i) builder.Add(static_cast<char16_t>(in.Varint()));
  return std::move(builder).Finish();
}

std::string ReadLatin1(ByteReader& in) {
  Utf8Builder builder;
  for (const uint8_t byte : in.Take(in.Varint())) builder.Add(byte);
  return std::move(builder).Finish();
}

}  // namespace

StoredString ReadString(ByteReader& in) {
  switch (in.Byte()) {
    case kNullString:
      return {};
    case kEmptyString:
      return std::string();
    case kPooledString:
      return StringKey{in.Varint()};
    case kUtf8String:
      return RepairUtf8(AsChars(in.Take(in.Varint())));
    case kUtf16String:
      return ReadUtf16(in);
    case kLatin1String:
      return ReadLatin1(in);
    default:
      in.Fail();
      return {};
  }
}

ByteReader AfterString(ByteReader in) {
  switch (in.Byte()) {
    case kNullString:
    case kEmptyString:
      break;
    case kPooledString:
      in.SkipVarints(1);
      break;
    case kUtf8String:
    case kLatin1String:
      in.Take(in.Varint());
      break;
    case kUtf16String:
      in.SkipVarints(in.Count());
      break;
    default:
      in.Fail();
  }
  return in;
}

std::optional<std::string_view> AsciiString(ByteReader in) {
  const uint8_t tag = in.Byte();
  if (tag < kUtf8String || tag > kLatin1String) return std::nullopt;
  const std::string_view text = AsChars(in.Take(in.Varint()));
  return in.ok() && IsAscii(text) ? std::optional(text) : std::nullopt;
}

bool ReadKeyOfString(ByteReader in, uint64_t& key) {
  if (in.Byte() != kPooledString) return false;
  key = in.Varint();
  return true;
}

}  // namespace jfrview
