// What the name of a property, variable, option, header or field says about its value.
#pragma once

#include <cstdint>
#include <string_view>

#include <absl/functional/function_ref.h>

namespace jfrview {

enum class Telling : uint8_t {
  kNothing,
  // It has a telling word, but is about something else: tokenType, auth-worker.
  kIndirect,
  // The word has other meanings too: signingKey, pin, auth.
  kWeak,
  kStrong,
};

// Of "db.apiKey", "Key".
std::string_view LastWord(std::string_view name);

// "key" alone says nothing, since it is more often that of a map.
Telling TellingOf(std::string_view name);
// For a property, a variable, an option or a parameter of a URL, where "key" alone counts.
Telling TellingOfSetting(std::string_view name);

// Whether `value` is clearly no secret in spite of its name, as in PWD=/home and auth=false.
bool IsHarmless(std::string_view name, Telling telling, std::string_view value);

void ForEachNameCue(absl::FunctionRef<void(std::string_view)> add);

}  // namespace jfrview
