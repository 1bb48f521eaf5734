#include "tool/mcp/call_budget.h"

#include <unistd.h>

#include <atomic>
#include <memory>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/file.h"

namespace jfrview {
namespace {

constexpr uint64_t kMemoryOfCall = 512 << 20;

// Zero without /proc.
int64_t ResidentBytes() {
  const std::vector<std::string> pages =
      absl::StrSplit(ReadSystemFile("/proc/self/statm").value_or(""), ' ');
  int64_t resident = 0;
  return pages.size() > 1 && absl::SimpleAtoi(pages[1], &resident) ? resident * getpagesize() : 0;
}

// A budget is checked far more often than the system can be asked.
class GrowthMeter {
 public:
  int64_t Read() {
    const int64_t tick = absl::ToInt64Milliseconds(Uptime());
    if (last_tick_.exchange(tick) != tick) growth_ = ResidentBytes() - before_;
    return growth_;
  }

 private:
  const int64_t before_ = ResidentBytes();
  std::atomic<int64_t> last_tick_ = 0;
  std::atomic<int64_t> growth_ = 0;
};

}  // namespace

CallBudget::CallBudget()
    : budget({.memory = kMemoryOfCall,
              .memory_is = "the limit for one call",
              .heap_in_use = [meter = std::make_shared<GrowthMeter>()] { return meter->Read(); },
              .abandoned = [end = Uptime() + kLongestCall] { return Uptime() > end; }}) {}

}  // namespace jfrview
