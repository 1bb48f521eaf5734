// The attach operation by which the tool asks the agent for fresh data, and the agent's reply.
// The two can be of different releases, so each passes over words that it does not know.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/recording/preparation.h"
#include "parser/recording/source.h"
#include "protocol/facts.h"

namespace jfrview {

inline constexpr std::string_view kReportOperation = "jfrview";

// As its second argument, this has the agent start its recording if that does not run.
inline constexpr std::string_view kStartRecording = "record";

// The name by which the tool knows from outside that the agent is loaded.
inline constexpr const char* kRouterThreadName = "jfrview-router";

// The operation's first argument. With no preparation, the agent only reports.
std::string EncodePreparation(std::optional<Preparation> preparation);
std::optional<Preparation> DecodePreparation(std::string_view words);

// Lines of a key, a space and a C-escaped value.
struct AgentReport {
  static AgentReport Decode(std::string_view text);
  std::string Encode() const;

  bool starting = false;
  // Some recording is being written to disk.
  bool writing = false;
  // The JVM does not answer, or its heap is full.
  bool sick = false;
  // Why the newest events are not on disk; empty if they are.
  std::string stale_because;
  // Why the agent has no recording of its own, if it was to have one.
  std::string start_failure;
  // As the JVM sees them.
  std::vector<std::string> directories;
  // The service's folder in the store. Empty while there is none, and unset if there will be none.
  std::optional<std::string> store;
  // All that is unavailable or degraded.
  std::vector<std::string> problems;
  // Sentences on what was asked for and not done.
  std::vector<std::string> withheld;
  std::vector<Fact> facts;
};

// Gives a source the facts, and a note for all that was withheld.
void AddAgentsPart(const AgentReport& report, Source& source);

}  // namespace jfrview
