#pragma once

#include <string>

#include "parser/format/datum.h"

namespace jfrview {

// The field that keeps the `object` of an old-object sample alive, as in "com.shop.Cache.entries".
// Empty if the sample has no path to a root, or only the JDK's fields are on it.
std::string HoldingField(const Datum& object);

}  // namespace jfrview
