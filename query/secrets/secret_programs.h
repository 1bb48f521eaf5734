// Options that take a password only for certain programs, as in mysql -pSECRET.
#pragma once

#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "query/secrets/secrets.h"

namespace jfrview {

void FindSecretsByProgram(std::string_view text, std::vector<Stretch>& secrets);

void ForEachProgramCue(absl::FunctionRef<void(std::string_view)> add);

}  // namespace jfrview
