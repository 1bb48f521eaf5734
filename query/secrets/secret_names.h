// What the name of a property, variable, option, header or field says about its value.
#pragma once

#include <cstdint>
#include <string_view>

#include <absl/functional/function_ref.h>

namespace jfrview {

// How strongly a name suggests that its value is a secret.
enum class Suspicion : uint8_t {
  kNothing,
  // It has a suspicious word, but is about something else: tokenType, auth-worker.
  kIndirect,
  // The word has other meanings too: signingKey, pin, auth.
  kWeak,
  kStrong,
};

// Of "db.apiKey", "Key".
std::string_view LastWord(std::string_view name);

// "key" alone says nothing, since it is more often that of a map.
Suspicion SuspicionOf(std::string_view name);
// For a property, a variable, an option or a parameter of a URL, where "key" alone counts.
Suspicion SuspicionOfSetting(std::string_view name);

// Whether `value` is clearly no secret in spite of its name, as in PWD=/home and auth=false.
bool IsHarmless(std::string_view name, Suspicion suspicion, std::string_view value);

void ForEachNameCue(absl::FunctionRef<void(std::string_view)> add);

}  // namespace jfrview
