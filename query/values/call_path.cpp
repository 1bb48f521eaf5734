#include "query/values/call_path.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/text.h"
#include "query/values/java_names.h"

namespace jfrview {

Value PathValue(std::vector<Value> methods) {
  methods.erase(std::unique(methods.begin(), methods.end()), methods.end());
  return methods.empty() ? Value() : Value::List(std::move(methods));
}

std::string FormatPath(const Value& path, const Value& call) {
  std::vector<std::string> names;
  for (const Value& method : path.items()) names.push_back(ShortMethodName(method.text()));
  if (!call.is_null()) names.push_back(ShortMethodName(call.text()));
  return Printable(absl::StrJoin(names, " > "));
}

}  // namespace jfrview
