// One column of a Parquet file: its place in the schema, and the pages of its values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "query/values/value.h"
#include "tool/export/thrift_writer.h"

namespace jfrview {

// Any value can be null, and so can the items of a list.
class ParquetColumn {
 public:
  // A timestamp is given in nanoseconds, and stored in microseconds, which is all that Spark reads.
  enum class Type : uint8_t { kBoolean, kInteger, kUnsigned, kReal, kTimestamp, kText };

  ParquetColumn(std::string name, Type type, bool is_list = false)
      : name_(std::move(name)), type_(type), is_list_(is_list) {}

  const std::string& name() const { return name_; }
  void AddToSchema(std::vector<ThriftStruct>& schema) const;

  // That of the next row. Gives about the bytes that it takes.
  size_t Add(const Value& value);

  struct Pages {
    std::string bytes;
    uint64_t unpacked_size = 0;
    // For the footer.
    ThriftStruct description;
  };
  // Of the rows since the last call, to be written at `offset`.
  Pages TakePages(uint64_t offset);

 private:
  size_t AddItem(const Value& value);
  std::string TakeValues();

  std::string name_;
  Type type_;
  bool is_list_;
  // For each value or null: how much of it is there, and whether it continues a list.
  std::vector<uint32_t> definitions_;
  std::vector<uint32_t> repetitions_;
  // Numbers, or the texts of the dictionary.
  std::string plain_;
  // Booleans, or places in the dictionary.
  std::vector<uint32_t> codes_;
  absl::flat_hash_map<Value, uint32_t> dictionary_;
};

}  // namespace jfrview
