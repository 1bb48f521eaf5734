// Secrets that the text around them announces: by a name, or by their place in a URL.
#pragma once

#include <string_view>
#include <vector>

#include "query/secrets/secrets.h"

namespace jfrview {

// Besides those of names.
inline constexpr std::string_view kSyntaxCues[] = {"-u", " by "};
inline constexpr std::string_view kUrlCues[] = {"://", ":thin", ":oci"};

void FindSecretsBySyntax(std::string_view text, std::vector<Stretch>& secrets);
// The part of that which needs no name. Much quicker.
void FindSecretsInUrls(std::string_view text, std::vector<Stretch>& secrets);

}  // namespace jfrview
