// Paths and hosts that show by their shape alone.
#pragma once

#include <string_view>

#include <absl/functional/function_ref.h>

#include "query/secrets/secrets.h"
#include "tool/scrub/text_roles.h"

namespace jfrview {

// Finds absolute paths, the user, host and path of URLs and, if asked to, IPv4 addresses.
void FindNamesByShape(std::string_view text, bool has_addresses,
                      absl::FunctionRef<void(Stretch, TextRole)> found);

// Letters, digits and all that is not ASCII.
bool IsWordCharacter(char c);

}  // namespace jfrview
