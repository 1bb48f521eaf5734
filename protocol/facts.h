// The environment, the system properties and the machine's processes. They hold secrets, and JFR
// gives what one recording enables to all. So the agent records none, and tells them when asked.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "parser/recording/recording.h"

namespace jfrview {

struct Fact {
  enum class Kind : uint8_t { kVariable, kProperty, kProcess };

  Kind kind = Kind::kVariable;
  // For a process, its pid and its command line.
  std::string key;
  std::string value;
};

// A chunk in memory, with the events that the JDK would have written at `time`. It has none if
// there are no facts.
StatusOr<Recording> RecordingOfFacts(std::span<const Fact> facts, absl::Time time);

}  // namespace jfrview
