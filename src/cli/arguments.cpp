#include "cli/arguments.h"

namespace jfrview {

StatusOr<Arguments> ParseArguments(std::span<const std::string_view> words) {
  Arguments arguments;
  OptionSetter options(RequestOptions(Frontend::kTool), arguments.request);
  bool options_ended = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (options_ended || !word.starts_with('-') || word == "-" ||
        word.find('\n') != std::string_view::npos) {
      arguments.positional.emplace_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else {
      const std::string_view setting = word.substr(word.starts_with("--") ? 2 : 1);
      const std::string_view name = setting.substr(0, setting.find('='));
      ASSIGN_OR_RETURN(const Option<Request>* option, options.Find(name));
      std::string_view value = "true";
      if (name.size() < setting.size()) {
        value = setting.substr(name.size() + 1);
      } else if (!option->value_hint.empty()) {
        if (++i == words.size())
          return UsageError("--{} needs a value: {}", name, option->value_hint);
        value = words[i];
      }
      RETURN_IF_ERROR(options.Set(name, value));
    }
  }
  return arguments;
}

}  // namespace jfrview
