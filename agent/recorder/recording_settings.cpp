#include "agent/recorder/recording_settings.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "base/file.h"
#include "base/lists.h"
#include "protocol/agent_options.h"

namespace jfrview {
namespace {

constexpr int kOwnStackDepth = 256;

bool ComesWithJdk(const std::string& option, const std::string& java_home) {
  return std::ranges::any_of(std::array{"default", "profile"}, [&](std::string_view name) {
    return absl::StripSuffix(option, ".jfc") == name ||
           IsSameFile(option, fmt::format("{}/lib/jfr/{}.jfc", java_home, name));
  });
}

Settings ForTriage(bool has_generational_zgc) {
  Settings changes = {{"jdk.ThreadDump#enabled", "false"},
                      {"jdk.ProcessStart#enabled", "false"},
                      {"jdk.OldObjectSample#stackTrace", "true"},
                      {"jdk.AllocationRequiringGC#enabled", "true"}};
  // JDK-8382740: its samples keep young garbage alive there, until threads stall.
  if (has_generational_zgc) changes.emplace_back("jdk.OldObjectSample#enabled", "false");
  // JDK 25 keeps a sample of all calls over 1 ms, in which the slow ones drown. A high rate in
  // place of "off" would meet the 1 ms of a recording beside ours, and flood both.
  for (const char* event : {"SocketRead", "SocketWrite", "FileRead", "FileWrite"}) {
    changes.emplace_back(fmt::format("jdk.{}#threshold", event), "20 ms");
    changes.emplace_back(fmt::format("jdk.{}#throttle", event), "off");
  }
  return changes;
}

}  // namespace

RecordingSettings RecordingSettings::For(const std::string& option, const std::string& java_home,
                                         int java_version, const HotSpot& hotspot) {
  const bool is_own = option == kOwnSettings;
  RecordingSettings settings{.base = is_own ? "default" : (option == "none" ? "" : option)};
  settings.is_users_own = !ComesWithJdk(settings.base, java_home);
  if (is_own) {
    // From JDK 24 on there is no other ZGC.
    settings.changes = ForTriage(hotspot.Flag<bool>("UseZGC") &&
                                 (java_version >= 24 || hotspot.Flag<bool>("ZGenerational")));
  }
  if (!settings.is_users_own) {
    for (const char* event :
         {"InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess"})
      settings.changes.emplace_back(fmt::format("jdk.{}#enabled", event), "false");
  }
  const auto* given = hotspot.Flag<const char*>("FlightRecorderOptions");
  if (is_own && (given == nullptr || !absl::StrContains(given, "stackdepth")))
    settings.stack_depth = kOwnStackDepth;
  return settings;
}

}  // namespace jfrview
