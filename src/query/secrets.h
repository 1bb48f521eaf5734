// Recognising passwords and tokens by the names that they go under. docs/output.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include "parser/types.h"

namespace jfrview {

inline constexpr std::string_view kMask = "****";

// The name of a property, variable, option or URL parameter.
bool IsSecretName(std::string_view name);

// If `field` is the value of a property or variable, the event's field with its name; else null.
const Field* NamingField(const Type& event, const Field& field);

// Masks the secrets within a command line, a URL or any other text.
void MaskSecrets(std::string& text);

// False if MaskSecrets is sure to change nothing. Much quicker than that.
bool MayHoldSecrets(std::string_view text);

}  // namespace jfrview
