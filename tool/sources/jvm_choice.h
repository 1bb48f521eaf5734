// The SOURCE words that stand for several JVMs: `all` and `name:GLOB`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/sources/jvm_list.h"

namespace jfrview {

inline constexpr std::string_view kAllJvms = "all";

// Unless there is a file of that name.
bool PicksJvms(const std::string& word);

struct ChosenSource {
  // A pid, or the word as it was given.
  std::string word;
  // Empty until it is opened, unless it was picked.
  std::string service;
  // Why a JVM that was picked has nothing to read. That is no failure of the command.
  Status lack;
};

// Each once, in the order of the words.
std::vector<ChosenSource> ChooseSources(std::span<const std::string> words);
// The same, but it fails if a word picks no JVM.
StatusOr<std::vector<ChosenSource>> RequireSources(std::span<const std::string> words);
ChosenSource SourceOfJvm(const RunningJvm& jvm);

// For one that has a `lack`.
Note NoteOfLack(const ChosenSource& source);

// As OpenSource, with a note for each JVM that is picked and has nothing to read.
StatusOr<Source> OpenChosenSources(std::span<const std::string> words, Preparation preparation,
                                   const Budget& budget);

// For a command that takes one JVM. Any other word comes back as it is.
StatusOr<std::string> ExpandToOne(const std::string& word);

}  // namespace jfrview
