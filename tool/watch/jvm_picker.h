// The first page of a watch that was given no source: the running JVMs, to choose one from.
#pragma once

#include <optional>
#include <string>

#include "tool/watch/watch_screen.h"
#include "views/request/request.h"

namespace jfrview {

// Gives the pid, or nothing if the user quits. `marked` is the pid to start on, and `complaint`
// says why the last choice failed. Either can be empty.
StatusOr<std::optional<std::string>> PickJvm(Screen& screen, const Request& options,
                                             std::string marked, const std::string& complaint);

}  // namespace jfrview
