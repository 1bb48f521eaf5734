#pragma once

#include <map>
#include <string>
#include <string_view>

#include "agent/attach/response.h"
#include "agent/engine/engine.h"

namespace jfrview {

// The requests that the agent takes from HotSpot: JFR.view, JFR.query, help, jcmd's question
// about the protocol, and the tool's for fresh data. Borrows the engine.
class Commands final : public Responder {
 public:
  Commands(int java_version, Engine& engine) : java_version_(java_version), engine_(engine) {}

  bool Handles(std::string_view operation, std::string_view command) const override;
  Response Respond(const AttachRequest& request) override;

 private:
  Response ProtocolVersion(const AttachRequest& request);
  Response Help(const AttachRequest& request) const;
  Response View(const AttachRequest& request);
  StatusOr<std::string> TextOfStatus(Request request);
  StatusOr<std::string> TextOfView(const Request& request, const std::atomic<bool>& abandoned);

  const int java_version_;
  Engine& engine_;
  // HotSpot's replies to getversion, without and with the argument "options".
  std::map<bool, std::string> version_replies_;
};

}  // namespace jfrview
