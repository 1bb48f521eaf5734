#include "query/values/java_names.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

namespace jfrview {
namespace {

constexpr std::string_view kPrimitiveLetters = "ZBCSIJFDV";
constexpr std::string_view kPrimitiveNames[] = {"boolean", "byte",  "char",   "short", "int",
                                                "long",    "float", "double", "void"};

std::string_view PrimitiveName(std::string_view letter) {
  const size_t index = letter.empty() ? std::string_view::npos : kPrimitiveLetters.find(letter);
  return index == std::string_view::npos ? letter : kPrimitiveNames[index];
}

// Takes one type off the front of a descriptor that is not empty, and appends its name.
void TakeType(std::string_view& descriptor, bool with_package, std::string& out) {
  const size_t dimensions = std::min(descriptor.find_first_not_of('['), descriptor.size());
  descriptor.remove_prefix(dimensions);
  if (descriptor.starts_with('L')) {
    const size_t end = std::min(descriptor.find(';'), descriptor.size());
    const std::string_view name = descriptor.substr(1, end - 1);
    out += with_package ? name : WithoutPackage(name);
    descriptor.remove_prefix(std::min(end + 1, descriptor.size()));
  } else {
    // One character, which is more than a byte if the descriptor is no real one.
    size_t length = std::min<size_t>(1, descriptor.size());
    while (length < descriptor.size() && (descriptor[length] & 0xC0) == 0x80) ++length;
    out += PrimitiveName(descriptor.substr(0, length));
    descriptor.remove_prefix(length);
  }
  for (size_t i = 0; i < dimensions; ++i) out += "[]";
}

}  // namespace

std::string JavaClassName(std::string_view stored) {
  std::string name;
  const size_t element = stored.find_first_not_of('[');
  // A native library can be called "[vdso]".
  const bool is_array = element != 0 && element != std::string_view::npos &&
                        (stored[element] == 'L' || element + 1 == stored.size());
  if (is_array) {
    TakeType(stored, true, name);
  } else {
    name = stored;
  }
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

std::string StoredClassName(std::string_view name) {
  std::string stored;
  for (; name.ends_with("[]"); name.remove_suffix(2)) stored += '[';
  const auto* primitive = std::ranges::find(kPrimitiveNames, name);
  if (stored.empty()) {
    stored = name;
  } else if (primitive != std::end(kPrimitiveNames)) {
    stored += kPrimitiveLetters[primitive - kPrimitiveNames];
  } else {
    stored.append("L").append(name).append(";");
  }
  std::ranges::replace(stored, '.', '/');
  return stored;
}

bool IsMethodDescriptor(std::string_view descriptor) {
  const auto take_type = [&] {
    descriptor.remove_prefix(std::min(descriptor.find_first_not_of('['), descriptor.size()));
    if (descriptor.empty()) return false;
    const bool is_class = descriptor.front() == 'L';
    const size_t last = is_class ? descriptor.find(';') : 0;
    if (is_class ? last == std::string_view::npos
                 : !absl::StrContains(kPrimitiveLetters, descriptor.front()))
      return false;
    descriptor.remove_prefix(last + 1);
    return true;
  };
  if (!absl::ConsumePrefix(&descriptor, "(")) return false;
  while (!absl::ConsumePrefix(&descriptor, ")")) {
    if (!take_type()) return false;
  }
  return take_type() && descriptor.empty();
}

std::string_view WithoutPackage(std::string_view class_name) {
  size_t start = class_name.size();
  while (start > 0 && class_name[start - 1] != '.' && class_name[start - 1] != '/') --start;
  return class_name.substr(start);
}

std::string_view ClassOfMethod(std::string_view method) {
  const std::string_view name = method.substr(0, method.find('('));
  const size_t dot = name.rfind('.');
  const bool is_java =
      method.ends_with(')') && dot != std::string_view::npos && !absl::StrContains(name, "::");
  return is_java ? name.substr(0, dot) : "";
}

std::string ShortMethodName(std::string_view method) {
  const std::string_view type = ClassOfMethod(method);
  if (type.empty()) return std::string(method);
  const size_t start = type.size() - WithoutPackage(type).size();
  return std::string(method.substr(start, method.find('(') - start));
}

void AppendParameters(std::string_view descriptor, std::string& out) {
  if (!descriptor.starts_with('(')) return;
  const size_t start = out.size();
  for (std::string_view rest = descriptor.substr(1, descriptor.rfind(')') - 1); !rest.empty();) {
    if (out.size() != start) out += ", ";
    TakeType(rest, false, out);
  }
}

std::string StableName(std::string_view name) {
  std::string stable;
  for (const std::string_view mark : {"$$Lambda", "LambdaForm$"}) {
    size_t end = name.find(mark);
    if (end == std::string_view::npos) continue;
    // A form's kind follows, as in LambdaForm$DMH.
    for (end += mark.size(); end < name.size() && absl::ascii_isalpha(name[end]);) ++end;
    stable += name.substr(0, end);
    name.remove_prefix(end);
    while (name.size() > 1 && absl::StrContains("$.+", name[0]) && absl::ascii_isdigit(name[1]))
      name.remove_prefix(std::min(name.find_first_not_of("0123456789abcdefx", 1), name.size()));
  }
  return stable.append(name);
}

}  // namespace jfrview
