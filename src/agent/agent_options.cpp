#include "agent/agent_options.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/option_table.h"
#include "base/quantity.h"

namespace jfrview {
namespace {

using Text = std::string_view;

// HotSpot's own limit.
constexpr int kMaxStackDepth = 2048;

StatusOr<std::string> ParsePath(Text text) {
  // It is quoted in a diagnostic command, which has no escapes.
  if (text.empty() || text.find_first_of("\"\n") != Text::npos) {
    return UsageError("expected a name or path, without double quotes or line ends");
  }
  return std::string(text);
}

Status SetRotation(AgentOptions& options, Text text) {
  if (const StatusOr<bool> allowed = ParseBoolean(text); allowed.ok()) {
    return Store(options.may_rotate, allowed);
  }
  const StatusOr<absl::Duration> period = ParseTimespan(text);
  if (!period.ok() || *period < kShortestRotationPeriod) {
    return UsageError("expected false, or a period of at least {}",
                      absl::FormatDuration(kShortestRotationPeriod));
  }
  return Store(options.rotation_period, period);
}

template <auto kMember, auto kParse>
Option<AgentOptions> Simple(Text name, Text example) {
  return {name, example, "",
          [](AgentOptions& options, Text text) { return Store(options.*kMember, kParse(text)); }};
}

StatusOr<int> ParseStackDepth(Text text) { return ParseInteger(text, 1, kMaxStackDepth); }

std::vector<Option<AgentOptions>> Options() {
  return {Simple<&AgentOptions::settings, ParsePath>("settings", "profile"),
          Simple<&AgentOptions::max_age, ParseTimespan>("maxage", "1h"),
          Simple<&AgentOptions::max_size, ParseByteSize>("maxsize", "250m"),
          Simple<&AgentOptions::repository, ParsePath>("repository", "DIRECTORY"),
          Simple<&AgentOptions::stack_depth, ParseStackDepth>("stackdepth", "128"),
          Simple<&AgentOptions::record, ParseBoolean>("record", "false"),
          {"rotate", "1m", "", SetRotation},
          Simple<&AgentOptions::views, ParsePath>("views", "FILE"),
          Simple<&AgentOptions::precise, ParseBoolean>("precise", "false"),
          Simple<&AgentOptions::keep, ParsePath>("keep", "DIRECTORY"),
          Simple<&AgentOptions::memory, ParseByteSize>("memory", "128m"),
          Simple<&AgentOptions::timeout, ParseTimespan>("timeout", "30s"),
          Simple<&AgentOptions::log, ParsePath>("log", "FILE")};
}

Status Apply(Text setting, OptionSetter<AgentOptions>& setter) {
  const size_t equals = setting.find('=');
  const Text name = absl::StripAsciiWhitespace(setting.substr(0, equals));
  if (equals != Text::npos)
    return setter.Set(name, absl::StripAsciiWhitespace(setting.substr(equals + 1)));
  ASSIGN_OR_RETURN(const Option<AgentOptions>* option, setter.Find(name));
  return UsageError(
      "option '{0}' has no value. jcmd cuts options at the first '=' unless they are quoted twice: "
      "JVMTI.agent_load libjfrview.so '\"{0}={1}\"'",
      name, option->value_hint);
}

}  // namespace

ParsedAgentOptions ParseAgentOptions(std::string_view text) {
  ParsedAgentOptions parsed;
  OptionSetter setter(Options(), parsed.options);
  for (const Text setting : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    if (const Status status = Apply(setting, setter); !status.ok()) {
      parsed.problems.emplace_back(status.message());
    }
  }
  return parsed;
}

}  // namespace jfrview
