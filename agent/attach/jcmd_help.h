// What jcmd's `help` says of the agent's commands.
#pragma once

#include <string>
#include <string_view>

#include "views/catalog/catalog.h"

namespace jfrview {

// `command` is JFR.view or JFR.query.
std::string JcmdHelp(std::string_view command, const Catalog& catalog);

// HotSpot's reply to `help`, with the agent's commands in the list.
std::string WithOurCommandsListed(std::string reply);

}  // namespace jfrview
