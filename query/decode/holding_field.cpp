#include "query/decode/holding_field.h"

#include <absl/strings/strip.h>

#include "query/code/known_packages.h"
#include "query/values/java_names.h"

namespace jfrview {

// It is the first on the way to the root that holds a collection. The fields before that only link
// the parts of one entry.
std::string HoldingField(const Datum& object) {
  // JFR writes 200 at most.
  constexpr int kLongestPath = 256;
  std::string found;
  bool is_in_collection = false;
  Datum link = object.Member("referrer");
  for (int i = 0; i < kLongestPath && !link.is_null(); ++i) {
    const Datum holder = link.Member("object");
    const std::string field = link.Member("field").Member("name").String().value_or("");
    std::string type = JavaClassName(holder.Member("type").Member("name").String().value_or(""));
    // A static field is in the object of its class.
    if (const std::string text = holder.Member("description").String().value_or("");
        type == "java.lang.Class" && !text.empty())
      type = absl::StripPrefix(text, "Class Name: ");
    if (field.empty() || IsJdkClass(type)) {
      is_in_collection = true;
    } else {
      found = fmt::format("{}.{}", type, field);
      if (is_in_collection) break;
    }
    link = holder.Member("referrer");
  }
  return found;
}

}  // namespace jfrview
