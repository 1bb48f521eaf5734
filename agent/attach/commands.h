#pragma once

#include <map>
#include <string>
#include <string_view>

#include "agent/attach/response.h"
#include "agent/recorder/recorder_thread.h"
#include "base/budget.h"
#include "protocol/agent_options.h"
#include "query/cache/result_cache.h"
#include "views/catalog/catalog.h"
#include "views/request/request.h"

namespace jfrview {

// The requests that the agent takes from HotSpot: JFR.view, JFR.query, help, jcmd's question
// about the protocol, and the tool's for fresh data. Borrows its arguments.
class Commands final : public Responder {
 public:
  Commands(int java_version, const AgentOptions& options, const Catalog& catalog,
           RecorderThread& recorder)
      : java_version_(java_version), options_(options), catalog_(catalog), recorder_(recorder) {}

  bool Handles(std::string_view operation, std::string_view command) const override;
  Response Respond(const AttachRequest& request) override;
  void Tidy() override;
  void Rest() override;

 private:
  Response ProtocolVersion(const AttachRequest& request);
  Response Help(const AttachRequest& request) const;
  Response View(const AttachRequest& request);
  LiveState Prepare(std::optional<Preparation> preparation);
  Budget::Limits Limits() const;
  StatusOr<std::string> RunView(const Request& request, const std::atomic<bool>& abandoned);

  const int java_version_;
  const AgentOptions& options_;
  const Catalog& catalog_;
  RecorderThread& recorder_;
  ResultCache cache_;
  // HotSpot's replies to getversion, without and with the argument "options".
  std::map<bool, std::string> version_replies_;
};

}  // namespace jfrview
