#include "agent/runtime/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>

#include "base/file.h"

namespace jfrview {
namespace {

std::atomic<int> log_fd = STDERR_FILENO;

}  // namespace

void Log(std::string_view message) {
  const std::string line = fmt::format("jfrview: {}\n", message);
  // One write keeps the line whole among the application's own. A failure has nowhere to go.
  [[maybe_unused]] const ssize_t written = write(log_fd, line.data(), line.size());
}

int LogDescriptor() { return log_fd; }

Status OpenLogFile(const std::string& path) {
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0600);
  if (fd < 0) return DataError("cannot open the log file {}: {}", path, LastSystemError());
  log_fd = fd;
  return OkStatus();
}

}  // namespace jfrview
