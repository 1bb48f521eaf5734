// The client's side of a JVM's attach socket. Nothing here sends a signal.
#pragma once

#include <string>
#include <vector>

#include <absl/time/time.h>

#include "protocol/agent_report.h"
#include "protocol/attach_protocol.h"
#include "tool/sources/process.h"

namespace jfrview {

// NotFound if the JVM has no socket, or nobody listens on the file that is there.
StatusOr<UniqueFd> ConnectToJvm(const Process& process);

struct AttachReply {
  // The agent gives its errors status 0.
  bool is_agent_error() const { return text.starts_with(kErrorMark); }

  int status = 0;
  std::string text;
};

// Takes at most three arguments. A reply is cut after 1 MB. DeadlineExceeded if it has not ended in
// time.
StatusOr<AttachReply> AskJvm(const Process& process, std::string_view operation,
                             std::vector<std::string> arguments, absl::Duration patience);

bool HasAgent(const Process& process);

// With `preparation`, the agent first makes the newest events readable.
StatusOr<AgentReport> AskAgent(const Process& process, std::optional<Preparation> preparation,
                               absl::Duration patience);

}  // namespace jfrview
