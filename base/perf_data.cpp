#include "base/perf_data.h"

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

std::string_view TextIn(std::string_view bytes, size_t offset) {
  bytes.remove_prefix(std::min(offset, bytes.size()));
  return bytes.substr(0, bytes.find('\0'));
}

// visit(name, type, the bytes from its value on)
template <typename Visit>
void ForEachCounter(std::string_view bytes, const Visit& visit) {
  enum Prologue : uint8_t { kAccessible = 7, kFirstEntry = 24, kEntries = 28 };
  enum Entry : uint8_t {
    kLength = 0,
    kNameOffset = 4,
    kType = 12,
    kDataOffset = 16,
    kFixedSize = 20
  };
  if (!bytes.starts_with("\xCA\xFE\xC0\xC0") || NumberIn<char>(bytes, kAccessible) == 0) return;
  size_t at = NumberIn<uint32_t>(bytes, kFirstEntry);
  for (auto left = NumberIn<uint32_t>(bytes, kEntries); left > 0 && at < bytes.size(); --left) {
    const std::string_view entry = bytes.substr(at, NumberIn<uint32_t>(bytes, at + kLength));
    if (entry.size() < kFixedSize) break;
    const size_t data = std::min<size_t>(NumberIn<uint32_t>(entry, kDataOffset), entry.size());
    visit(TextIn(entry, NumberIn<uint32_t>(entry, kNameOffset)), entry[kType], entry.substr(data));
    at += entry.size();
  }
}

}  // namespace

PerfCounters ParsePerfData(std::string_view bytes) {
  PerfCounters counters;
  ForEachCounter(bytes, [&](std::string_view name, char type, std::string_view value) {
    counters[name] = type == 'J' ? std::to_string(NumberIn<int64_t>(value, 0)) : TextIn(value, 0);
  });
  return counters;
}

const volatile int64_t* FindPerfCounter(std::string_view bytes, std::string_view wanted) {
  const volatile int64_t* found = nullptr;
  ForEachCounter(bytes, [&](std::string_view name, char type, std::string_view value) {
    if (name == wanted && type == 'J' && value.size() >= sizeof *found)
      found = reinterpret_cast<const int64_t*>(value.data());
  });
  return found;
}

}  // namespace jfrview
