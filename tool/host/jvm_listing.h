// All that `list` shows: the running JVMs, and what dead ones have left.
#pragma once

#include <span>
#include <string>

#include "views/request/request.h"

namespace jfrview {

struct JvmListing {
  std::string text;
  // Only JSON also has them in its text.
  Notes notes;
};

// In the request's format. `bases` are further directories to search.
StatusOr<JvmListing> ListJvms(std::span<const std::string> bases, const Request& request,
                              absl::Duration patience = absl::InfiniteDuration());

}  // namespace jfrview
