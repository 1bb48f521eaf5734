// Secrets that need no name: the tokens of well-known services, private keys, and what follows an
// HTTP scheme.
#pragma once

#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "query/secrets/secrets.h"

namespace jfrview {

void FindSecretsByShape(std::string_view text, std::vector<Stretch>& secrets);

// Whether `text` starts with a word that looks generated: a long one of letters and digits.
bool StartsOpaque(std::string_view text);

void ForEachShapeCue(absl::FunctionRef<void(std::string_view)> add);

}  // namespace jfrview
