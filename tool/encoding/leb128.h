#pragma once

#include <cstdint>
#include <string>

namespace jfrview {

// As protobuf and Thrift have it. JFR's differs in its ninth byte.
inline void AppendLeb128(uint64_t number, std::string& out) {
  for (; number > 0x7F; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

}  // namespace jfrview
