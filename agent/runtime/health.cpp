#include "agent/runtime/health.h"

#include <map>
#include <mutex>

#include <absl/strings/str_join.h>

#include "agent/runtime/log.h"
#include "base/text.h"

namespace jfrview {
namespace {

struct Health {
  std::mutex mutex;
  std::map<Concern, std::string> problems;
  bool started = false;
  bool ended = false;
};

Health& TheHealth() {
  static auto* health = new Health;
  return *health;
}

}  // namespace

void ReportProblem(Concern concern, std::string message) {
  Health& health = TheHealth();
  message = Printable(message);
  std::unique_lock lock(health.mutex);
  if (health.ended) return;
  const bool is_new = health.problems.insert_or_assign(concern, message).second && health.started;
  lock.unlock();
  if (is_new) Log(message);
}

void ClearProblem(Concern concern) {
  const std::lock_guard lock(TheHealth().mutex);
  TheHealth().problems.erase(concern);
}

void EndStartUp() {
  Health& health = TheHealth();
  std::unique_lock lock(health.mutex);
  if (std::exchange(health.started, true) || health.problems.empty()) return;
  const std::string line = absl::StrJoin(
      health.problems, "; ", [](std::string* out, const auto& problem) { *out += problem.second; });
  lock.unlock();
  Log(line);
}

void EndReports() {
  {
    const std::lock_guard lock(TheHealth().mutex);
    TheHealth().ended = true;
  }
  EndStartUp();
}

std::vector<std::string> CurrentProblems() {
  const std::lock_guard lock(TheHealth().mutex);
  std::vector<std::string> messages;
  for (const auto& [concern, message] : TheHealth().problems) messages.push_back(message);
  return messages;
}

}  // namespace jfrview
