#include "sources/perf_data.h"

#include <cstdint>
#include <cstring>

namespace jfrview {
namespace {

// The file has the byte order of its machine. 0 if the number is not all there.
template <typename Number>
Number NumberIn(std::string_view bytes, size_t offset) {
  Number number = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof number) {
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  }
  return number;
}

std::string TextIn(std::string_view bytes, size_t offset) {
  bytes.remove_prefix(std::min(offset, bytes.size()));
  return std::string(bytes.substr(0, bytes.find('\0')));
}

}  // namespace

PerfCounters ParsePerfData(std::string_view bytes) {
  enum Prologue : uint8_t { kAccessible = 7, kFirstEntry = 24, kEntries = 28 };
  enum Entry : uint8_t {
    kLength = 0,
    kNameOffset = 4,
    kType = 12,
    kDataOffset = 16,
    kFixedSize = 20
  };
  PerfCounters counters;
  if (!bytes.starts_with("\xCA\xFE\xC0\xC0") || NumberIn<char>(bytes, kAccessible) == 0)
    return counters;
  size_t at = NumberIn<uint32_t>(bytes, kFirstEntry);
  for (auto left = NumberIn<uint32_t>(bytes, kEntries); left > 0 && at < bytes.size(); --left) {
    const std::string_view entry = bytes.substr(at, NumberIn<uint32_t>(bytes, at + kLength));
    if (entry.size() < kFixedSize) break;
    const size_t data = NumberIn<uint32_t>(entry, kDataOffset);
    counters[TextIn(entry, NumberIn<uint32_t>(entry, kNameOffset))] =
        entry[kType] == 'J' ? std::to_string(NumberIn<int64_t>(entry, data)) : TextIn(entry, data);
    at += entry.size();
  }
  return counters;
}

}  // namespace jfrview
