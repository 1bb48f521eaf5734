#include "protocol/agent_options.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "base/option_table.h"
#include "base/path_option.h"
#include "base/quantity.h"
#include "store/service_name.h"

namespace jfrview {
namespace {

using Text = std::string_view;

// HotSpot's own limit.
constexpr int kMaxStackDepth = 2048;

StatusOr<std::string> ParsePath(Text text) {
  // A quote is left over from a shell or from jcmd.
  if (text.empty() || text.find_first_of("\"\n") != Text::npos) {
    return UsageError("expected a name or path, without double quotes or line ends");
  }
  return ParsePathOption(text);
}

// Nobody means a limit of 256 bytes.
StatusOr<uint64_t> ParseLimit(Text text) {
  constexpr uint64_t kLeastWithoutUnit = 64 << 10;
  ASSIGN_OR_RETURN(const uint64_t bytes, ParseByteSize(text));
  if (bytes == 0 || bytes >= kLeastWithoutUnit || absl::ascii_isalpha(text.back())) return bytes;
  return UsageError(
      "a size without a unit is in bytes, and that is too small. For megabytes, "
      "write {}m",
      text);
}

StatusOr<std::string> ParseKeptPath(Text text) {
  // JFR would take it for a pattern.
  if (text.find('%') != Text::npos) return UsageError("expected a path without %");
  return ParsePath(text);
}

StatusOr<std::string> ParseRepository(Text text) {
  // HotSpot would open its chunks by their names in modified UTF-8, and so write nothing.
  if (std::ranges::any_of(text, [](char c) { return static_cast<uint8_t>(c) >= 0xF0; }))
    return UsageError("expected a path without emoji or other characters past U+FFFF");
  return ParsePath(text);
}

StatusOr<std::string> ParseService(Text text) {
  if (IsServiceName(text)) return std::string(text);
  return UsageError("expected up to 100 letters, digits, '.', '_' and '-', not starting with '.'");
}

Status SetStore(AgentOptions& options, Text text) {
  const StatusOr<bool> wanted = ParseBoolean(text);
  return wanted.ok() ? Store(options.has_store, wanted) : Store(options.store, ParsePath(text));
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

Status SetSamplePeriod(AgentOptions& options, Text text) {
  if (const StatusOr<bool> wanted = ParseBoolean(text); wanted.ok()) {
    options.sample_period = *wanted ? AgentOptions().sample_period : absl::ZeroDuration();
    return OkStatus();
  }
  const StatusOr<absl::Duration> period = ParseTimespan(text);
  if (!period.ok() || (*period != absl::ZeroDuration() &&
                       (*period < absl::Milliseconds(20) || *period > absl::Minutes(10))))
    return UsageError("expected false, or a period from 20ms to 10m");
  return Store(options.sample_period, period);
}

Status SetHistory(AgentOptions& options, Text text) {
  if (const StatusOr<bool> wanted = ParseBoolean(text); wanted.ok()) {
    options.history = *wanted ? AgentOptions().history : absl::ZeroDuration();
    return OkStatus();
  }
  const StatusOr<absl::Duration> age = ParseTimespan(text);
  if (!age.ok() || (*age != absl::ZeroDuration() && *age < absl::Hours(1)))
    return UsageError("expected false, or a time of at least 1h, such as 30d");
  return Store(options.history, age);
}

// Commas part the options, but also the packages of `app`.
std::vector<std::string> SettingsIn(Text text) {
  std::vector<std::string> settings;
  for (const Text piece : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const bool is_package = !settings.empty() && piece.find('=') == Text::npos &&
                            piece.find('.') != Text::npos &&
                            absl::StripLeadingAsciiWhitespace(settings.back()).starts_with("app=");
    (is_package ? settings.back().append(",") : settings.emplace_back()).append(piece);
  }
  return settings;
}

template <auto kMember, auto kParse>
Option<AgentOptions> Simple(Text name, Text example, Text description) {
  return {name, example, description,
          [](AgentOptions& options, Text text) { return Store(options.*kMember, kParse(text)); }};
}

StatusOr<int> ParseStackDepth(Text text) { return ParseInteger(text, 1, kMaxStackDepth); }

StatusOr<int> ParseRetained(Text text) { return ParseInteger(text, 1, INT32_MAX); }

Status Apply(Text setting, bool maybe_from_jcmd, OptionSetter<AgentOptions>& setter) {
  const size_t equals = setting.find('=');
  const Text name = absl::StripAsciiWhitespace(setting.substr(0, equals));
  if (equals != Text::npos)
    return setter.Set(name, absl::StripAsciiWhitespace(setting.substr(equals + 1)));
  ASSIGN_OR_RETURN(const Option<AgentOptions>* option, setter.Find(name));
  if (!maybe_from_jcmd)
    return UsageError("option '{0}' needs a value: {0}={1}", name, option->value_hint);
  return UsageError(
      "option '{0}' has no value. jcmd cuts options at the first '=' unless they are quoted twice: "
      "JVMTI.agent_load libjfrview.so '\"{0}={1}\"'",
      name, option->value_hint);
}

}  // namespace

std::vector<Option<AgentOptions>> AgentOptionTable() {
  return {
      Simple<&AgentOptions::settings, ParsePath>(
          "settings", "profile",
          "The recording's settings: jfrview, default, profile, none, or a .jfc file"),
      Simple<&AgentOptions::max_age, ParseTimespan>("maxage", "1h",
                                                    "How long the recording keeps events"),
      Simple<&AgentOptions::max_size, ParseLimit>("maxsize", "250m",
                                                  "How much data the recording keeps"),
      Simple<&AgentOptions::repository, ParseRepository>(
          "repository", "DIRECTORY", "The directory in which the repository is created"),
      Simple<&AgentOptions::stack_depth, ParseStackDepth>(
          "stackdepth", "128", "How many frames to record for each stack trace"),
      Simple<&AgentOptions::record, ParseBoolean>(
          "record", "false",
          "With false, the agent starts no recording and only reads other recordings"),
      {"rotate", "1m", "JDK 8 and 11: how often to close the open chunk, or false", SetRotation},
      {"sample", "1s", "How often to sample all threads, or false", SetSamplePeriod},
      Simple<&AgentOptions::app, OwnCode::Parse>(
          "app", "PACKAGES",
          "The packages of your own code, in place of those that the agent infers"),
      Simple<&AgentOptions::views, ParsePath>("views", "FILE", "A file with views of your own"),
      Simple<&AgentOptions::precise, ParseBoolean>(
          "precise", "false",
          "With false, samples in inlined methods are attributed to their callers"),
      Simple<&AgentOptions::keep, ParseKeptPath>(
          "keep", "DIRECTORY", "Where to save the whole recording when the JVM exits normally"),
      Simple<&AgentOptions::retained, ParseRetained>(
          "retain", "3",
          "How many saved recordings and repositories of dead JVMs to keep per service"),
      Simple<&AgentOptions::service, ParseService>("service", "NAME",
                                                   "The service that the JVM belongs to"),
      {"store", "DIRECTORY",
       "Where to save incidents, history and the JVM's last minutes, or false", SetStore},
      Simple<&AgentOptions::store_size, ParseLimit>(
          "storesize", "256m", "How much data the store keeps for the service"),
      Simple<&AgentOptions::captures_incidents, ParseBoolean>(
          "incidents", "false", "With false, the agent does not watch for incidents"),
      {"history", "7d", "How long to keep a summary of each minute, or false", SetHistory},
      Simple<&AgentOptions::memory, ParseLimit>("memory", "128m",
                                                "The memory that one request may use"),
      Simple<&AgentOptions::timeout, ParseTimespan>("timeout", "30s",
                                                    "The time that one request may take"),
      Simple<&AgentOptions::log, ParsePath>("log", "FILE",
                                            "Where the agent's messages go, in place of stderr")};
}

ParsedAgentOptions ParseAgentOptions(std::string_view text, bool maybe_from_jcmd) {
  ParsedAgentOptions parsed;
  OptionSetter setter(AgentOptionTable(), parsed.options);
  for (const std::string& setting : SettingsIn(text)) {
    if (const Status status = Apply(setting, maybe_from_jcmd, setter); !status.ok()) {
      parsed.problems.emplace_back(status.message());
    }
  }
  if (!parsed.options.record && !parsed.options.keep.empty()) {
    parsed.problems.emplace_back(
        "keep cannot be used with record=false, because the agent then has no recording to save");
    parsed.options.keep.clear();
  }
  return parsed;
}

}  // namespace jfrview
