#include "tool/export/parquet_column.h"

#include <algorithm>
#include <bit>

#include "tool/encoding/gzip.h"

namespace jfrview {
namespace {

// The numbers are those of parquet.thrift, as are the ids of the fields below.
enum PhysicalType : uint8_t {
  kBooleanType = 0,
  kInt64Type = 2,
  kDoubleType = 5,
  kByteArrayType = 6
};
enum ConvertedType : uint8_t { kUtf8 = 0, kListGroup = 3, kTimestampMicros = 10, kUint64 = 14 };
enum Repetition : uint8_t { kOptional = 1, kRepeated = 2 };
enum PageEncoding : uint8_t { kPlain = 0, kRunLength = 3, kRunLengthDictionary = 8 };
enum PageType : uint8_t { kDataPage = 0, kDictionaryPage = 2 };
constexpr int kGzipCodec = 2;

static_assert(std::endian::native == std::endian::little);

template <typename Number>
void AppendFixed(Number number, std::string& out) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

PhysicalType PhysicalTypeOf(ParquetColumn::Type type) {
  using enum ParquetColumn::Type;
  if (type == kBoolean) return kBooleanType;
  if (type == kReal) return kDoubleType;
  return type == kText ? kByteArrayType : kInt64Type;
}

// In whole groups of eight, from the lowest bit.
void AppendPacked(std::span<const uint32_t> numbers, int width, std::string& out) {
  const size_t end = out.size() + (numbers.size() + 7) / 8 * width;
  uint64_t bits = 0;
  int used = 0;
  for (const uint32_t number : numbers) {
    bits |= uint64_t{number} << used;
    for (used += width; used >= 8; used -= 8, bits >>= 8) out += static_cast<char>(bits);
  }
  if (used != 0) out += static_cast<char>(bits);
  out.resize(end);
}

// One run if all are equal, and otherwise all packed, which gzip then shortens.
void AppendRuns(std::span<const uint32_t> numbers, int width, std::string& out) {
  if (std::ranges::adjacent_find(numbers, std::not_equal_to()) == numbers.end()) {
    AppendLeb128(numbers.size() << 1, out);
    out.append(reinterpret_cast<const char*>(numbers.data()), (width + 7) / 8);
  } else {
    AppendLeb128((numbers.size() + 7) / 8 << 1 | 1, out);
    AppendPacked(numbers, width, out);
  }
}

void AppendLevels(std::span<const uint32_t> levels, int width, std::string& out) {
  std::string runs;
  AppendRuns(levels, width, runs);
  AppendFixed(static_cast<uint32_t>(runs.size()), out);
  out += runs;
}

void AppendPage(PageType type, const ThriftStruct& details, std::string content,
                ParquetColumn::Pages& pages) {
  const auto size = std::ssize(content);
  const std::string packed = Gzipped(std::move(content));
  const std::string header = ThriftStruct()
                                 .Int32(1, type)
                                 .Int32(2, size)
                                 .Int32(3, std::ssize(packed))
                                 .Struct(type == kDataPage ? 5 : 7, details)
                                 .Encode();
  pages.bytes.append(header).append(packed);
  pages.unpacked_size += header.size() + size;
}

}  // namespace

void ParquetColumn::AddToSchema(std::vector<ThriftStruct>& schema) const {
  if (is_list_) {
    schema.emplace_back().Int32(3, kOptional).Text(4, name_).Int32(5, 1).Int32(6, kListGroup);
    schema.emplace_back().Int32(3, kRepeated).Text(4, "list").Int32(5, 1);
  }
  ThriftStruct& leaf = schema.emplace_back();
  leaf.Int32(1, PhysicalTypeOf(type_)).Int32(3, kOptional).Text(4, is_list_ ? "element" : name_);
  if (type_ == Type::kText) leaf.Int32(6, kUtf8);
  if (type_ == Type::kTimestamp) leaf.Int32(6, kTimestampMicros);
  if (type_ == Type::kUnsigned) leaf.Int32(6, kUint64);
}

size_t ParquetColumn::Add(const Value& value) {
  if (!is_list_) return AddItem(value);
  const Items items = value.items();
  if (items.empty()) {
    repetitions_.push_back(0);
    definitions_.push_back(value.is_null() ? 0 : 1);
  }
  size_t size = 2 * sizeof(uint32_t);
  for (size_t i = 0; i < items.size(); ++i) {
    repetitions_.push_back(i == 0 ? 0 : 1);
    size += sizeof(uint32_t) + AddItem(items[i]);
  }
  return size;
}

size_t ParquetColumn::AddItem(const Value& value) {
  // Better no number than another.
  const bool is_missing = value.is_null() || (value.is_huge() && type_ != Type::kUnsigned);
  definitions_.push_back((is_list_ ? 2 : 0) + (is_missing ? 0 : 1));
  if (is_missing) return sizeof(uint32_t);
  size_t size = sizeof(uint32_t) + sizeof(uint64_t);
  switch (type_) {
    case Type::kBoolean:
      codes_.push_back(value.is_true() ? 1 : 0);
      break;
    case Type::kInteger:
    case Type::kUnsigned:
      AppendFixed<uint64_t>(value.is_huge() ? value.huge() : value.integer(), plain_);
      break;
    case Type::kReal:
      AppendFixed(value.real(), plain_);
      break;
    case Type::kTimestamp:
      AppendFixed(absl::ToUnixMicros(absl::FromUnixNanos(value.integer())), plain_);
      break;
    case Type::kText: {
      const auto [entry, is_new] = dictionary_.try_emplace(value, dictionary_.size());
      codes_.push_back(entry->second);
      if (!is_new) break;
      AppendFixed(static_cast<uint32_t>(value.text().size()), plain_);
      plain_ += value.text();
      size += value.text().size() + value.MemoryUsed() + 2 * sizeof(*entry);
    }
  }
  return size;
}

std::string ParquetColumn::TakeValues() {
  const std::vector<uint32_t> codes = std::exchange(codes_, {});
  std::string values = std::exchange(plain_, {});
  if (type_ == Type::kBoolean) AppendPacked(codes, 1, values);
  if (!dictionary_.empty()) {
    const int width = std::max(64 - std::countl_zero(uint64_t{dictionary_.size() - 1}), 1);
    values += static_cast<char>(width);
    AppendRuns(codes, width, values);
  }
  return values;
}

ParquetColumn::Pages ParquetColumn::TakePages(uint64_t offset) {
  Pages pages;
  const bool has_dictionary = !dictionary_.empty();
  if (has_dictionary) {
    AppendPage(kDictionaryPage, ThriftStruct().Int32(1, std::ssize(dictionary_)).Int32(2, kPlain),
               std::exchange(plain_, {}), pages);
  }
  const auto data_offset = static_cast<int64_t>(offset + pages.bytes.size());
  const auto count = std::ssize(definitions_);
  std::string content;
  if (is_list_) AppendLevels(std::exchange(repetitions_, {}), 1, content);
  AppendLevels(std::exchange(definitions_, {}), is_list_ ? 2 : 1, content);
  content += TakeValues();
  dictionary_ = {};
  AppendPage(kDataPage,
             ThriftStruct()
                 .Int32(1, count)
                 .Int32(2, has_dictionary ? kRunLengthDictionary : kPlain)
                 .Int32(3, kRunLength)
                 .Int32(4, kRunLength),
             std::move(content), pages);

  std::vector<int> encodings = {kPlain, kRunLength};
  if (has_dictionary) encodings.push_back(kRunLengthDictionary);
  std::vector<std::string> path = {name_};
  if (is_list_) path.insert(path.end(), {"list", "element"});
  ThriftStruct metadata;
  metadata.Int32(1, PhysicalTypeOf(type_)).List(2, encodings).List(3, path).Int32(4, kGzipCodec);
  metadata.Int64(5, count).Int64(6, static_cast<int64_t>(pages.unpacked_size));
  metadata.Int64(7, std::ssize(pages.bytes)).Int64(9, data_offset);
  if (has_dictionary) metadata.Int64(11, static_cast<int64_t>(offset));
  pages.description.Int64(2, 0).Struct(3, metadata);
  return pages;
}

}  // namespace jfrview
