// As much of Thrift's compact protocol as Parquet's headers and footer need.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tool/encoding/leb128.h"

namespace jfrview {

// Its fields are added in the order of their ids, each at most 15 after the last.
class ThriftStruct {
 public:
  ThriftStruct& Int32(int id, int64_t number) { return Open(id, kInt32).Signed(number); }
  ThriftStruct& Int64(int id, int64_t number) { return Open(id, kInt64).Signed(number); }
  ThriftStruct& Text(int id, std::string_view text) { return Open(id, kBinary).Binary(text); }
  ThriftStruct& Struct(int id, const ThriftStruct& inner) {
    Open(id, kStruct).bytes_ += inner.Encode();
    return *this;
  }

  ThriftStruct& List(int id, std::span<const int> numbers) {
    OpenList(id, kInt32, numbers.size());
    for (const int number : numbers) Signed(number);
    return *this;
  }
  ThriftStruct& List(int id, std::span<const std::string> texts) {
    OpenList(id, kBinary, texts.size());
    for (const std::string& text : texts) Binary(text);
    return *this;
  }
  ThriftStruct& List(int id, std::span<const ThriftStruct> structs) {
    OpenList(id, kStruct, structs.size());
    for (const ThriftStruct& inner : structs) bytes_ += inner.Encode();
    return *this;
  }

  std::string Encode() const { return bytes_ + '\0'; }

 private:
  enum WireType : uint8_t { kInt32 = 5, kInt64 = 6, kBinary = 8, kList = 9, kStruct = 12 };

  ThriftStruct& Open(int id, WireType type) {
    bytes_ += static_cast<char>((id - last_id_) << 4 | type);
    last_id_ = id;
    return *this;
  }
  void OpenList(int id, WireType item, size_t size) {
    constexpr size_t kSizeFollows = 15;
    Open(id, kList).bytes_ += static_cast<char>(std::min(size, kSizeFollows) << 4 | item);
    if (size >= kSizeFollows) AppendLeb128(size, bytes_);
  }
  ThriftStruct& Signed(int64_t number) {
    AppendLeb128(static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63), bytes_);
    return *this;
  }
  ThriftStruct& Binary(std::string_view text) {
    AppendLeb128(text.size(), bytes_);
    bytes_ += text;
    return *this;
  }

  std::string bytes_;
  int last_id_ = 0;
};

}  // namespace jfrview
