#include "protocol/agent_report.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>

#include "base/lists.h"
#include "base/text.h"

namespace jfrview {
namespace {

// By Fact::Kind. A NUL stands between the key and the value of each.
constexpr std::string_view kFactWords[] = {"variable", "property", "process"};

}  // namespace

std::string EncodePreparation(std::optional<Preparation> preparation) {
  if (!preparation) return "look";
  std::string words = "refresh";
  for (const auto& [step, word] : kPreparationSteps) {
    if ((*preparation).*step) absl::StrAppend(&words, " ", word);
  }
  return words;
}

std::optional<Preparation> DecodePreparation(std::string_view words) {
  if (!words.starts_with("refresh")) return std::nullopt;
  Preparation preparation;
  const std::vector<std::string_view> given = absl::StrSplit(words, ' ');
  for (const auto& [step, word] : kPreparationSteps) preparation.*step = IsIn(given, word);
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
    if (key == "store") report.store = value;
    if (key == "withheld") report.withheld.push_back(value);
    if (const auto* word = std::ranges::find(kFactWords, key); word != std::end(kFactWords)) {
      const std::pair<std::string, std::string> parts =
          absl::StrSplit(value, absl::MaxSplits('\0', 1));
      report.facts.push_back(
          {static_cast<Fact::Kind>(word - kFactWords), parts.first, parts.second});
    }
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
  if (store) add("store", *store);
  for (const std::string& problem : problems) add("problem", problem);
  for (const std::string& sentence : withheld) add("withheld", sentence);
  for (const Fact& fact : facts)
    add(kFactWords[static_cast<size_t>(fact.kind)], fact.key + '\0' + fact.value);
  return text;
}

void AddAgentsPart(const AgentReport& report, Source& source) {
  for (const std::string& sentence : report.withheld)
    source.notes.push_back({NoteCode::kWithheld, Printable(sentence)});
  StatusOr<Recording> facts = RecordingOfFacts(report.facts, absl::Now());
  if (!facts.ok()) source.notes.push_back(LeftOut(facts.status()));
  source.facts = std::move(facts).value_or(Recording());
}

}  // namespace jfrview
