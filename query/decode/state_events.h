// The JDK's events that describe a state, and that it writes only where a chunk begins or ends. A
// window inside a chunk has none of them, although what they say still holds.
#pragma once

#include <cstdint>
#include <string_view>

namespace jfrview {

enum class StateEvent : uint8_t { kNo, kAtChunkBegin, kAtChunkEnd };

// `name` is a full or short name. A type that comes at both ends counts as coming at the begin.
StateEvent StateEventOf(std::string_view name);

}  // namespace jfrview
