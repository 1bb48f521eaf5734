// The client's side of a JVM's attach socket. Nothing here sends a signal.
#pragma once

#include <absl/time/time.h>
#include <string>
#include <vector>

#include "protocol/agent_report.h"
#include "sources/process.h"

namespace jfrview {

// NotFound if the JVM has no socket, or nobody listens on the file that is there.
StatusOr<UniqueFd> ConnectToJvm(const Process& process);

struct AttachReply {
  int status = 0;
  std::string text;
};

// DeadlineExceeded if the reply has not ended in time.
StatusOr<AttachReply> AskJvm(const Process& process, std::string_view operation,
                             std::vector<std::string> arguments, absl::Duration patience);

bool HasAgent(const Process& process);

// With `preparation`, the agent first makes the newest events readable.
StatusOr<AgentReport> AskAgent(const Process& process, std::optional<Preparation> preparation,
                               absl::Duration patience);

}  // namespace jfrview
