#include "agent/runtime/health.h"

#include <map>

#include <absl/strings/str_join.h>

#include "agent/runtime/log.h"
#include "base/mutex.h"
#include "base/text.h"

namespace jfrview {
namespace {

struct Health {
  Mutex mutex;
  std::map<Concern, std::string> problems ABSL_GUARDED_BY(mutex);
  bool started ABSL_GUARDED_BY(mutex) = false;
  bool ended ABSL_GUARDED_BY(mutex) = false;
};

Health& TheHealth() {
  static auto* health = new Health;
  return *health;
}

}  // namespace

void ReportProblem(Concern concern, std::string message) {
  Health& health = TheHealth();
  message = Printable(message);
  MutexLock lock(health.mutex);
  if (health.ended) return;
  const bool is_new = health.problems.insert_or_assign(concern, message).second && health.started;
  lock.Unlock();
  if (is_new) Log(message);
}

void ClearProblem(Concern concern) {
  Health& health = TheHealth();
  const MutexLock lock(health.mutex);
  health.problems.erase(concern);
}

void EndStartUp() {
  Health& health = TheHealth();
  MutexLock lock(health.mutex);
  if (std::exchange(health.started, true) || health.problems.empty()) return;
  const std::string line = absl::StrJoin(
      health.problems, "; ", [](std::string* out, const auto& problem) { *out += problem.second; });
  lock.Unlock();
  Log(line);
}

void EndReports() {
  {
    Health& health = TheHealth();
    const MutexLock lock(health.mutex);
    health.ended = true;
  }
  EndStartUp();
}

std::vector<std::string> CurrentProblems() {
  Health& health = TheHealth();
  const MutexLock lock(health.mutex);
  std::vector<std::string> messages;
  messages.reserve(health.problems.size());
  for (const auto& [concern, message] : health.problems) messages.push_back(message);
  return messages;
}

}  // namespace jfrview
