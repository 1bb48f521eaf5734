// How the agent's recording differs from the settings that it is made from. docs/agent.md gives the
// reasons and the costs.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agent/jvm/hotspot.h"

namespace jfrview {

// As JFR names them: "jdk.ThreadDump#enabled".
using Settings = std::vector<std::pair<std::string, std::string>>;

// Their text can hold secrets, but the views need them. The agent records each only while no other
// recording has switched it off, since JFR would give it to that one too.
inline constexpr std::string_view kSensitiveEvents[] = {
    "jdk.JVMInformation", "jdk.StringFlag",   "jdk.JavaAgent",
    "jdk.NativeAgent",    "jdk.ProcessStart", "jdk.InitialSecurityProperty"};

struct RecordingSettings {
  // `option` is the agent's option `settings`.
  static RecordingSettings For(const std::string& option, const std::string& java_home,
                               int java_version, const HotSpot& hotspot);

  // A name or path for JFR to read; empty for none.
  std::string base;
  // Of those that `base` has.
  Settings changes;
  // It then means all that it says, whatever other recordings do.
  bool is_users_own = false;
  // Zero leaves it as it is.
  int stack_depth = 0;
};

}  // namespace jfrview
