// The own methods that have led to a site, as a value.
#pragma once

#include <string>
#include <vector>

#include "query/values/value.h"

namespace jfrview {

inline constexpr ValueType kCallPath = {Kind::kList, Unit::kCallPath, Kind::kMethod};

// A method that calls itself is there once. Null if there are none.
Value PathValue(std::vector<Value> methods);

// "Shop.doGet > OrderDao.place", and `call` after it unless that is null. It is printable.
std::string FormatPath(const Value& path, const Value& call = Value());

}  // namespace jfrview
