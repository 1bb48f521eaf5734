#include "base/proc_stat.h"

#include <unistd.h>

#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "base/file.h"

namespace jfrview {

std::optional<ProcStat> ProcStat::Read(const std::string& directory) {
  // Counted from the state, which follows the name.
  constexpr size_t kUserTicks = 11;
  constexpr size_t kSystemTicks = 12;
  constexpr size_t kThreads = 17;
  constexpr size_t kStartTicks = 19;
  const std::string stat = ReadSystemFile(directory + "/stat").value_or("");
  const size_t open = stat.find('(');
  const size_t close = stat.rfind(") ");
  if (close == std::string::npos || open > close) return std::nullopt;
  const std::vector<std::string_view> fields =
      absl::StrSplit(std::string_view(stat).substr(close + 2), ' ');
  if (fields.size() <= kStartTicks) return std::nullopt;
  const auto number = [&](size_t index) {
    int64_t value = 0;
    return absl::SimpleAtoi(fields[index], &value) ? value : 0;
  };
  const absl::Duration tick = absl::Seconds(1) / sysconf(_SC_CLK_TCK);
  return ProcStat{stat.substr(open + 1, close - open - 1), stat[close + 2],
                  tick * (number(kUserTicks) + number(kSystemTicks)), number(kThreads),
                  tick * number(kStartTicks)};
}

}  // namespace jfrview
