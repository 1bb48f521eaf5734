#include "query/threads/pool_name.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>

namespace jfrview {
namespace {

// As in "http-nio-10.0.0.1-8080-exec-5", where all before the number names the pool.
bool IsWorkerOfConnector(std::string_view name, size_t last_number) {
  return name.substr(0, last_number).ends_with("-exec-");
}

}  // namespace

std::string PoolOf(std::string_view thread_name) {
  constexpr size_t kShortestHash = 6;
  const std::string_view name = thread_name;
  std::vector<std::pair<size_t, size_t>> numbers;
  bool has_hash = false;
  for (size_t at = 0; at < name.size();) {
    const auto end_of = [&](bool (*fits)(unsigned char)) {
      return static_cast<size_t>(std::find_if_not(name.begin() + at, name.end(), fits) -
                                 name.begin());
    };
    const std::string_view word = name.substr(at, end_of(absl::ascii_isalnum) - at);
    const bool is_hash = word.size() >= kShortestHash &&
                         (at == 0 || !absl::ascii_isalnum(name[at - 1])) &&
                         std::ranges::all_of(word, absl::ascii_isxdigit) &&
                         std::ranges::any_of(word, absl::ascii_isdigit);
    const size_t end = is_hash ? at + word.size() : end_of(absl::ascii_isdigit);
    if (end > at) numbers.emplace_back(at, end);
    has_hash |= is_hash && !std::ranges::all_of(word, absl::ascii_isdigit);
    at = std::max(end, at + 1);
  }
  if (numbers.empty()) return std::string(name);
  // Earlier numbers tell pools apart, as ports do, unless the name is full of them.
  const bool is_last_at_end =
      name.find_first_not_of(")]}> ", numbers.back().second) == std::string_view::npos;
  if ((numbers.size() <= 2 && !has_hash) || IsWorkerOfConnector(name, numbers.back().first)) {
    if (!is_last_at_end && name.find_first_of("-_ #/.") > numbers.front().first)
      return std::string(name);
    numbers.erase(numbers.begin(), numbers.end() - 1);
  }
  std::string pool;
  size_t copied = 0;
  for (const auto& [start, end] : numbers) {
    pool.append(name.substr(copied, start - copied)).append("*");
    copied = end;
  }
  return pool.append(name.substr(copied));
}

}  // namespace jfrview
