#include "tool/sources/service_of_command.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "protocol/agent_options.h"
#include "store/service_name.h"

namespace jfrview {

std::string ServiceOfCommand(std::string_view command, std::span<const std::string> options) {
  constexpr std::string_view kAgent = "libjfrview.so=";
  std::string_view catalina_base;
  for (std::string_view option : options) {
    if (absl::ConsumePrefix(&option, "-Dcatalina.base=")) {
      catalina_base = option;
    } else if (option.starts_with("-agentpath:") && absl::StrContains(option, kAgent)) {
      option.remove_prefix(option.find(kAgent) + kAgent.size());
      std::string named = ParseAgentOptions(option, false).options.service;
      if (!named.empty()) return named;
    }
  }
  // A jar is also the class path. Only a path can have spaces, and a main class is none.
  const std::string_view path = command.substr(0, std::min(command.find(" -"), command.find(" /")));
  const size_t end = path.starts_with('/') ? std::min(path.find(".jar"), path.find(".war"))
                                           : std::string_view::npos;
  const std::string_view jar =
      command.substr(0, end != std::string_view::npos ? end + 4 : command.find(' '));
  return InferServiceName(command, jar, catalina_base);
}

}  // namespace jfrview
