#include <absl/hash/hash.h>

#include "jfrview/value.h"
#include "query/values/java_names.h"

namespace jfrview::jfr {

struct Method::Names {
  std::string class_name;
  std::string name;
  std::string descriptor;
  std::string text;
  size_t hash = 0;
};

Method::Method() = default;

Method::Method(std::string class_name, std::string name, std::string descriptor) {
  std::string text = name;
  if (!IsNativeFunction(descriptor)) {
    text = class_name + "." + name + "(";
    AppendParameters(descriptor, text);
    text += ')';
  }
  const size_t hash = absl::HashOf(class_name, name, descriptor);
  names_ = std::make_shared<Names>(
      Names{std::move(class_name), std::move(name), std::move(descriptor), std::move(text), hash});
}

const Method::Names& Method::names() const {
  static const Names kUnknown;
  return names_ != nullptr ? *names_ : kUnknown;
}

const std::string& Method::class_name() const { return names().class_name; }
const std::string& Method::name() const { return names().name; }
const std::string& Method::descriptor() const { return names().descriptor; }
const std::string& Method::text() const { return names().text; }
size_t Method::hash() const { return names().hash; }

bool Method::operator==(const Method& other) const {
  return names_ == other.names_ ||
         (hash() == other.hash() && name() == other.name() && class_name() == other.class_name() &&
          descriptor() == other.descriptor());
}

}  // namespace jfrview::jfr
