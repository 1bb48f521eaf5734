// The parts of the help that jcmd and the tool share.
#pragma once

#include <string>

#include "views/catalog.h"
#include "views/request.h"

namespace jfrview {

std::string ListOptions(Frontend frontend);
std::string ListViews(const Catalog& catalog);

}  // namespace jfrview
