#include "tool/sources/jvm_choice.h"

#include <unistd.h>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/wildcard.h"
#include "tool/sources/open_source.h"

namespace jfrview {
namespace {

constexpr std::string_view kByName = "name:";

bool Picks(std::string_view word, const RunningJvm& jvm) {
  return word == kAllJvms || (jvm.live && MatchesGlob(jvm.service, word.substr(kByName.size())));
}

std::vector<ChosenSource> Choose(std::span<const std::string> words,
                                 std::vector<std::string>& fruitless) {
  const std::vector<RunningJvm> running =
      std::ranges::any_of(words, PicksJvms) ? FindRunningJvms() : std::vector<RunningJvm>();
  std::vector<ChosenSource> chosen;
  absl::flat_hash_set<std::string> seen;
  const auto add = [&](ChosenSource source) {
    if (seen.insert(source.word).second) chosen.push_back(std::move(source));
  };
  for (const std::string& word : words) {
    if (!PicksJvms(word)) {
      add({word});
      continue;
    }
    const auto is_picked = [&](const RunningJvm& jvm) { return Picks(word, jvm); };
    if (std::ranges::none_of(running, is_picked)) fruitless.push_back(word);
    for (const RunningJvm& jvm : running) {
      if (is_picked(jvm)) add(SourceOfJvm(jvm));
    }
  }
  return chosen;
}

}  // namespace

bool PicksJvms(const std::string& word) {
  return (word == kAllJvms || word.starts_with(kByName)) && access(word.c_str(), F_OK) != 0;
}

ChosenSource SourceOfJvm(const RunningJvm& jvm) {
  ChosenSource source{std::to_string(jvm.process.pid), jvm.service};
  if (!jvm.live) {
    source.lack = absl::PermissionDeniedError(jvm.process.Unreadable().message());
  } else if (!jvm.has_data() && !jvm.live->has_agent) {
    source.lack = absl::NotFoundError(fmt::format(
        "JVM {0} writes no recording to disk. Start one with: jfrview attach {0}", source.word));
  }
  return source;
}

std::vector<ChosenSource> ChooseSources(std::span<const std::string> words) {
  std::vector<std::string> fruitless;
  return Choose(words, fruitless);
}

StatusOr<std::vector<ChosenSource>> RequireSources(std::span<const std::string> words) {
  std::vector<std::string> fruitless;
  std::vector<ChosenSource> chosen = Choose(words, fruitless);
  if (fruitless.empty()) return chosen;
  return DataError("no running JVM matches {}. 'jfrview list' shows the JVMs and their services",
                   fruitless.front());
}

Note NoteOfLack(const ChosenSource& source) {
  return {absl::IsNotFound(source.lack) ? NoteCode::kNoData : NoteCode::kPermission,
          fmt::format("Left out: {}", source.lack.message())};
}

StatusOr<Source> OpenChosenSources(std::span<const std::string> words, Preparation preparation,
                                   const Budget& budget) {
  if (std::ranges::none_of(words, PicksJvms)) return OpenSource(words, preparation, budget);
  ASSIGN_OR_RETURN(const std::vector<ChosenSource> chosen, RequireSources(words));
  std::vector<std::string> readable;
  Notes notes;
  for (const ChosenSource& source : chosen) {
    if (source.lack.ok()) {
      readable.push_back(source.word);
    } else {
      notes.push_back(NoteOfLack(source));
    }
  }
  if (readable.empty()) return DataError("{}", chosen.front().lack.message());
  ASSIGN_OR_RETURN(Source source, OpenSource(readable, preparation, budget));
  AddAll(source.notes, notes);
  return source;
}

StatusOr<std::string> ExpandToOne(const std::string& word) {
  ASSIGN_OR_RETURN(const std::vector<ChosenSource> chosen, RequireSources({&word, 1}));
  if (chosen.size() == 1) return chosen.front().word;
  return UsageError(
      "this command takes one JVM, but {} matches {}: {}", word, chosen.size(),
      absl::StrJoin(chosen, ", ", [](std::string* out, const auto& one) { *out += one.word; }));
}

}  // namespace jfrview
