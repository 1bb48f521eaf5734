// Recognising passwords and tokens by the names that they go under. docs/output.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parser/types.h"

namespace jfrview {

inline constexpr std::string_view kMask = "****";

// Of "db.apiKey", "Key".
std::string_view LastWord(std::string_view name);

// The name of a property, variable, option or URL parameter.
bool IsSecretName(std::string_view name);

// If `field` is the value of a property or variable, the event's field with its name; else null.
const Field* NamingField(const Type& event, const Field& field);

struct Stretch {
  std::string_view In(std::string_view text) const { return text.substr(begin, end - begin); }

  size_t begin = 0;
  size_t end = 0;
};

// The secrets within a command line, a URL or any other text, in order and apart.
std::vector<Stretch> FindSecrets(std::string_view text);
void MaskSecrets(std::string& text);

// False if MaskSecrets is sure to change nothing. Much quicker than that.
bool MayHoldSecrets(std::string_view text);

}  // namespace jfrview
