#include "agent/attach/command_line.h"

#include <optional>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "protocol/attach_protocol.h"

namespace jfrview {
namespace {

struct Word {
  std::string_view typed;
  // Without quotes. `key` is set if an unquoted '=' has ended it.
  std::optional<std::string> key;
  std::string value;
};

StatusOr<Word> TakeWord(std::string_view& line) {
  Word word;
  char quote = 0;
  size_t length = 0;
  for (; length < line.size() && (quote != 0 || !absl::ascii_isspace(line[length])); ++length) {
    const char c = line[length];
    if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (c == '=' && quote == 0 && !word.key) {
      word.key = std::exchange(word.value, "");
    } else {
      word.value += c;
    }
  }
  if (quote != 0) return UsageError("the quote in {} is never closed", line);
  word.typed = line.substr(0, length);
  line.remove_prefix(length);
  return word;
}

Status Apply(const Word& word, OptionSetter<Request>& options, ViewCommand& command) {
  if (word.key && word.key != "view") return options.Set(*word.key, word.value);
  if (word.value == "-h" || word.value == "-help" || word.value == "--help") {
    command.help = true;
    return OkStatus();
  }
  if (word.value.starts_with('-')) {
    return UsageError("'{}': through jcmd, options are written key=value, as in maxage=20m",
                      word.value);
  }
  if (const auto option = options.Find(word.value); option.ok() && !word.key) {
    if ((*option)->value_hint.empty()) return options.Set(word.value, "true");
    return UsageError("option '{0}' needs a value: {0}={1}", word.value, (*option)->value_hint);
  }
  if (!command.request.view.empty()) {
    return UsageError("only one view can be shown at a time, but both '{}' and '{}' are given",
                      command.request.view, word.value);
  }
  command.request.view = word.value;
  return OkStatus();
}

}  // namespace

StatusOr<ViewCommand> ParseViewCommand(std::string_view line) {
  ViewCommand command;
  OptionSetter options(RequestOptions(Frontend::kJcmd), command.request);
  Status first_problem;
  while (!(line = absl::StripLeadingAsciiWhitespace(line)).empty()) {
    ASSIGN_OR_RETURN(const Word word, TakeWord(line));
    const bool is_name = command.line_for_jdk.empty();
    if (!is_name) first_problem.Update(Apply(word, options, command));
    if (word.key != "engine")
      command.line_for_jdk += fmt::format("{}{}", is_name ? "" : " ", word.typed);
  }
  if (!command.request.jdk_engine) RETURN_IF_ERROR(first_problem);
  command.help |= command.request.view.empty();
  return command;
}

StatusOr<ViewCommand> ParseQueryCommand(std::string_view line) {
  ViewCommand command;
  OptionSetter options(RequestOptions(Frontend::kJcmd), command.request);
  line = absl::StripAsciiWhitespace(line);
  RETURN_IF_ERROR(TakeWord(line).status());
  // No statement has '=' in its first word.
  while (FirstWord(line = absl::StripLeadingAsciiWhitespace(line)).find('=') !=
         std::string_view::npos) {
    ASSIGN_OR_RETURN(const Word word, TakeWord(line));
    RETURN_IF_ERROR(options.Set(word.key.value_or(word.value), word.value));
  }
  if (command.request.jdk_engine)
    return UsageError("engine=jdk works only with JFR.view, because the JDK has no JFR.query");
  if (line.size() >= 2 && line.front() == '"' && line.back() == '"')
    line = line.substr(1, line.size() - 2);
  command.help = line.empty() || line == "-h" || line == "-help" || line == "--help";
  command.request.query = line;
  return command;
}

bool AsksForJson(std::string_view line) {
  while (!(line = absl::StripLeadingAsciiWhitespace(line)).empty()) {
    const StatusOr<Word> word = TakeWord(line);
    if (!word.ok()) break;
    if (word->key == "format") return absl::EqualsIgnoreCase(word->value, "json");
  }
  return false;
}

}  // namespace jfrview
