// What the process has of the system's resources.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/unique_fd.h"

namespace jfrview {

struct ProcessFacts {
  int64_t sockets = 0;
  int64_t pipes = 0;
  // With directories and devices.
  int64_t files = 0;
  int64_t other_descriptors = 0;
  std::optional<int64_t> descriptor_limit;
  // The file that is open the most times, and how often.
  std::string commonest_path;
  int64_t commonest_count = 0;
  std::vector<int> listening_ports;
  int64_t online_processors = 0;
  // Those that the process may run on.
  int64_t allowed_processors = 0;
  // In processors.
  std::optional<double> quota;
  std::optional<int64_t> resident_bytes;
};

// It holds what it reads open, so it goes on once the process has no descriptor left.
class ProcessReader {
 public:
  ProcessReader();

  ProcessFacts Read();

 private:
  void CountDescriptors(ProcessFacts& facts) const;

  UniqueFd descriptors_;
  UniqueFd memory_;
  std::optional<double> quota_;
  int64_t online_processors_ = 0;
};

}  // namespace jfrview
