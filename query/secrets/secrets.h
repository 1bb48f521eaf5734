// Recognising passwords and tokens, by the names that they go under and by their shapes.
// docs/output.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parser/format/types.h"

namespace jfrview {

inline constexpr std::string_view kMask = "****";

// If `field` is the value of a property or variable, the event's field with its name; else null.
const Field* NamingField(const Type& event, const Field& field);

// Whether all of the value of a property or variable is to be masked.
bool IsSecretSetting(std::string_view name, std::string_view value);

// A text field of the application's own, by its name. Views and `print` go by the first, so that a
// query can still group by an orderKey. A file that is passed on goes by the second.
bool IsSecretField(const Type& owner, const Field& field);
bool MayBeSecretField(const Type& owner, const Field& field);

struct Stretch {
  std::string_view In(std::string_view text) const { return text.substr(begin, end - begin); }
  bool empty() const { return end <= begin; }

  size_t begin = 0;
  size_t end = 0;
};

// The secrets within a command line, a URL or any other text, in order and apart. The time is
// linear in the length of the text.
std::vector<Stretch> FindSecrets(std::string_view text);
void MaskSecrets(std::string& text);

// False if MaskSecrets is sure to change nothing. It takes one look at each byte.
bool MayHoldSecrets(std::string_view text);

}  // namespace jfrview
