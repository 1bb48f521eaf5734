#include "tool/sources/jvm_facts.h"

#include <sys/stat.h>

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/file.h"
#include "base/lists.h"

namespace jfrview {
namespace {

constexpr uint64_t kMaxSmallFile = 4 << 20;

void ReadMappings(const Process& process, std::string_view maps, JvmFacts& facts) {
  for (const std::string_view line : absl::StrSplit(maps, '\n')) {
    const std::string_view path =
        absl::StripSuffix(line.substr(std::min(line.find('/'), line.size())), " (deleted)");
    const std::string_view name = FileNameOf(path);
    if (name == "libjvm.so") facts.library = path;
    facts.is_openj9 |= name.starts_with("libj9vm");
    facts.options_are_complete |= name == "libjli.so";
    // A monitoring tool maps the counters of other JVMs too.
    if (absl::StrContains(path, "/hsperfdata_") && name == std::to_string(process.own_pid)) {
      facts.maps_counters = true;
      facts.counters =
          ParsePerfData(ReadWholeFile(process.ReachProcTarget(path), kMaxSmallFile).value_or(""));
    }
  }
}

class OptionReader {
 public:
  OptionReader(const Process& process, JvmFacts& facts) : process_(process), facts_(facts) {}

  void Read() {
    const StatusOr<std::string> environment = ReadSystemFile(process_.ProcPath("environ"));
    const StatusOr<std::string> command = ReadSystemFile(process_.ProcPath("cmdline"));
    if (!environment.ok() || !command.ok()) {
      facts_.options_are_complete = false;
      return;
    }
    AddVariable(*environment, "JAVA_TOOL_OPTIONS=");
    AddVariable(*environment, "JDK_JAVA_OPTIONS=");
    const std::vector<std::string_view> words = absl::StrSplit(*command, '\0');
    // What follows the main class is the application's.
    for (size_t i = 1; i < words.size() && facts_.main_class.empty(); ++i) Add(words[i], 0);
    AddVariable(*environment, "_JAVA_OPTIONS=");
  }

 private:
  void AddVariable(std::string_view environment, std::string_view prefix) {
    for (std::string_view variable : absl::StrSplit(environment, '\0')) {
      if (absl::ConsumePrefix(&variable, prefix)) AddWords(variable, 0);
    }
  }

  void AddWords(std::string_view text, int depth) {
    for (const std::string_view word :
         absl::StrSplit(text, absl::ByAnyChar(" \t\r\n\"'"), absl::SkipEmpty())) {
      if (word.starts_with('@') || word.starts_with('-')) {
        Add(word, depth);
      } else {
        facts_.options.emplace_back(word);
        takes_value_ = false;
      }
    }
  }

  void Add(std::string_view word, int depth) {
    constexpr std::string_view kWithValue[] = {"-cp",
                                               "-classpath",
                                               "--class-path",
                                               "-p",
                                               "--module-path",
                                               "--upgrade-module-path",
                                               "--add-modules",
                                               "--add-opens",
                                               "--add-exports",
                                               "--add-reads",
                                               "--patch-module",
                                               "--limit-modules",
                                               "--enable-native-access",
                                               "--source"};
    const bool is_value = std::exchange(takes_value_, IsIn(kWithValue, word));
    std::string_view file = word;
    if (absl::ConsumePrefix(&file, "@") || absl::ConsumePrefix(&file, "-XX:Flags=") ||
        absl::ConsumePrefix(&file, "-XX:VMOptionsFile=")) {
      const std::string path = process_.Reach(std::string(file));
      const StatusOr<std::string> text = ReadWholeFile(path, kMaxSmallFile);
      // It may have said something else when the JVM read it.
      struct stat info{};
      const bool is_older =
          stat(path.c_str(), &info) == 0 &&
          absl::TimeFromTimespec(info.st_ctim) < process_.StartTime() + absl::Milliseconds(20);
      if (text.ok() && is_older && depth < 2) {
        for (const std::string_view line : absl::StrSplit(*text, '\n'))
          AddWords(line.substr(0, line.find('#')), depth + 1);
      } else {
        facts_.options_are_complete = false;
      }
    } else if (word.starts_with('-')) {
      facts_.options.emplace_back(word);
    } else if (!is_value) {
      facts_.main_class = word;
    }
  }

  const Process& process_;
  JvmFacts& facts_;
  bool takes_value_ = false;
};

// The file `release` is in the JDK's home, from two to four folders above libjvm.so.
std::string VersionInReleaseFile(std::string folder) {
  for (int up = 0; up < 5; ++up) {
    folder = DirectoryOf(folder);
    const std::string text = ReadWholeFile(folder + "/release", kMaxSmallFile).value_or("");
    for (std::string_view line : absl::StrSplit(text, '\n')) {
      if (absl::ConsumePrefix(&line, "JAVA_VERSION=\""))
        return std::string(line.substr(0, line.find('"')));
    }
  }
  return "";
}

}  // namespace

StatusOr<JvmFacts> JvmFacts::Of(const Process& process) {
  const StatusOr<std::string> maps = ReadSystemFile(process.ProcPath("maps"));
  if (!maps.ok()) return process.Unreadable();
  JvmFacts facts;
  ReadMappings(process, *maps, facts);
  if (facts.library.empty()) return facts;
  const bool has_launcher = facts.options_are_complete;
  OptionReader(process, facts).Read();
  if (!has_launcher) facts.main_class.clear();
  facts.command = facts.main_class;
  if (const auto command = facts.counters.find("sun.rt.javaCommand");
      command != facts.counters.end() && !command->second.empty()) {
    facts.command = command->second;
    facts.main_class = command->second.substr(0, command->second.find(' '));
  }
  const auto version = facts.counters.find("java.property.java.version");
  facts.version = version != facts.counters.end()
                      ? version->second
                      : VersionInReleaseFile(process.ReachProcTarget(facts.library));
  return facts;
}

bool JvmFacts::HasFlag(std::string_view flag) const {
  // A file of flags has them without the prefix.
  return std::any_of(options.begin(), options.end(), [&](std::string_view option) {
    return absl::StripPrefix(option, "-XX:") == flag;
  });
}

}  // namespace jfrview
