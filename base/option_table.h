// Named options as a table, which drives both the parsing and the help.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.h"
#include "base/status.h"
#include "base/suggest.h"

namespace jfrview {

template <typename Settings>
struct Option {
  std::string_view name;
  // What the help shows for the value: "TIME", "beginning|end".
  std::string_view value_hint;
  std::string_view description;
  // Leaves `settings` unchanged when it fails.
  std::function<Status(Settings& settings, std::string_view value)> set;
  bool repeats = false;
};

// Stores a parsed value, or passes on why there is none.
template <typename Target, typename Parsed>
Status Store(Target& target, StatusOr<Parsed> parsed) {
  ASSIGN_OR_RETURN(target, std::move(parsed));
  return OkStatus();
}

// Applies options one by one, and refuses unknown ones, and repeats of those that cannot.
template <typename Settings>
class OptionSetter {
 public:
  OptionSetter(std::vector<Option<Settings>> options, Settings& settings)
      : options_(std::move(options)), settings_(settings) {}

  StatusOr<const Option<Settings>*> Find(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Option<Settings>& option : options_) {
      if (option.name == name) return &option;
      names.push_back(option.name);
    }
    return UsageError("unknown option '{}'{}", name, DidYouMean(name, names));
  }

  Status Set(std::string_view name, std::string_view value) {
    ASSIGN_OR_RETURN(const Option<Settings>* option, Find(name));
    if (!option->repeats && IsIn(given_, option)) {
      return UsageError("option '{}' is given twice", name);
    }
    given_.push_back(option);
    const Status status = option->set(settings_, value);
    if (status.ok()) return OkStatus();
    return UsageError("option '{}' cannot be '{}': {}", name, value, status.message());
  }

 private:
  std::vector<Option<Settings>> options_;
  Settings& settings_;
  std::vector<const Option<Settings>*> given_;
};

}  // namespace jfrview
