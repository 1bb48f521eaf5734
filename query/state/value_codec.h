// Numbers and values as bytes, for states that are kept and rows that go to temporary files.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/code_table.h"
#include "parser/format/byte_reader.h"
#include "query/values/value_pool.h"

namespace jfrview {

// Each text is spelled out once. The values must outlast the writer.
class ValueWriter {
 public:
  // The lists that are packed from `pool`, which may be null, can then be read only with it.
  explicit ValueWriter(const ValuePool* pool = nullptr) : pool_(pool) {}

  void Unsigned(uint64_t number);
  void Signed(int64_t number) {
    Unsigned(static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63));
  }
  void Real(long double number);
  void Write(const Value& value);

  size_t size() const { return bytes_.size(); }
  std::string Take() && { return std::move(bytes_); }

 private:
  const ValuePool* pool_;
  std::string bytes_;
  // By their addresses.
  KeyCodes objects_;
};

// Takes any bytes, which it borrows. After a failure it gives zeros and nulls.
class ValueLoader {
 public:
  explicit ValueLoader(std::string_view bytes, std::shared_ptr<const ValuePool> pool = nullptr);

  bool ok() const { return in_.ok(); }
  bool is_at_end() const { return in_.left() == 0; }
  void Fail() { in_.Fail(); }

  uint64_t Unsigned() { return in_.Varint(); }
  // Of things that follow, and take a byte each at least.
  size_t Count() { return in_.Count(); }
  int64_t Signed() {
    const uint64_t bits = Unsigned();
    return static_cast<int64_t>(bits >> 1 ^ -(bits & 1));
  }
  long double Real();
  Value Read() { return Read(0); }

 private:
  Value Read(int depth);
  Value ReadNamed();
  Value ReadList(int depth);
  Value ReadPacked(bool is_of_given_pool);

  ByteReader in_;
  std::shared_ptr<const ValuePool> given_pool_;
  std::shared_ptr<ValuePool> own_pool_;
  std::vector<Value> objects_;
  // By object: 1 more than its code in the own pool, or 0.
  std::vector<uint32_t> pool_codes_;
  std::vector<uint32_t> codes_;
};

}  // namespace jfrview
