// Reading the numbers that people type. A failure is a UsageError that says what is expected.
#pragma once

#include <cstdint>
#include <string_view>

#include <absl/time/time.h>

#include "base/status.h"

namespace jfrview {

// "20m", "1.5h", "1h30m": units are ns, us, ms, s, m, h and d. Only 0 needs no unit.
StatusOr<absl::Duration> ParseTimespan(std::string_view text);

// "250m", "32MB", "4096": k, m and g are powers of 1024, in any case, with or without a b. So
// are Ki, Mi and Gi, as Kubernetes writes them.
StatusOr<uint64_t> ParseByteSize(std::string_view text);

StatusOr<int> ParseInteger(std::string_view text, int lowest, int highest);

StatusOr<bool> ParseBoolean(std::string_view text);

}  // namespace jfrview
