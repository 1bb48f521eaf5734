#include "protocol/agent_report.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace jfrview {

std::string EncodePreparation(std::optional<Preparation> preparation) {
  if (!preparation) return "look";
  return absl::StrCat("refresh", preparation->close_chunk ? " close-chunk" : "",
                      preparation->emit_old_objects ? " old-objects" : "",
                      preparation->inspect ? " inspect" : "");
}

std::optional<Preparation> DecodePreparation(std::string_view words) {
  if (!words.starts_with("refresh")) return std::nullopt;
  Preparation preparation;
  for (const std::string_view word : absl::StrSplit(words, ' ')) {
    preparation.close_chunk |= word == "close-chunk";
    preparation.emit_old_objects |= word == "old-objects";
    preparation.inspect |= word == "inspect";
  }
  return preparation;
}

AgentReport AgentReport::Decode(std::string_view text) {
  AgentReport report;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<std::string_view, std::string_view> entry =
        absl::StrSplit(line, absl::MaxSplits(' ', 1));
    const std::string_view key = entry.first;
    std::string value;
    if (!absl::CUnescape(entry.second, &value)) continue;
    if (key == "starting") report.starting = value == "true";
    if (key == "writing") report.writing = value == "true";
    if (key == "sick") report.sick = value == "true";
    if (key == "stale-because") report.stale_because = value;
    if (key == "start-failure") report.start_failure = value;
    if (key == "problem") report.problems.push_back(value);
    if (key == "directory") report.directories.push_back(value);
  }
  return report;
}

std::string AgentReport::Encode() const {
  std::string text;
  const auto add = [&](std::string_view key, std::string_view value) {
    absl::StrAppend(&text, key, " ", absl::CEscape(value), "\n");
  };
  add("starting", starting ? "true" : "false");
  add("writing", writing ? "true" : "false");
  add("sick", sick ? "true" : "false");
  add("stale-because", stale_because);
  add("start-failure", start_failure);
  for (const std::string& directory : directories) add("directory", directory);
  for (const std::string& problem : problems) add("problem", problem);
  return text;
}

}  // namespace jfrview
