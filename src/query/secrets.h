// Recognising passwords and tokens by the names that they go under. docs/output.md has the rules.
#pragma once

#include <string>
#include <string_view>

namespace jfrview {

inline constexpr std::string_view kMask = "****";

// The name of a property, variable, option or URL parameter.
bool IsSecretName(std::string_view name);

// Masks the secrets within a command line, a URL or any other text.
void MaskSecrets(std::string& text);

}  // namespace jfrview
