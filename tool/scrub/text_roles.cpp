#include "tool/scrub/text_roles.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "query/decode/decoder.h"
#include "query/secrets/secret_names.h"

namespace jfrview {

TextRole RoleOfName(std::string_view name) {
  using enum TextRole;
  constexpr std::pair<std::string_view, TextRole> kLastWords[] = {
      {"host", kHost},      {"hostname", kHost}, {"address", kHost},     {"ip", kHost},
      {"path", kPath},      {"file", kPath},     {"filename", kPath},    {"dir", kPath},
      {"directory", kPath}, {"home", kPath},     {"destination", kPath}, {"pwd", kPath},
      {"user", kUser},      {"username", kUser}, {"logname", kUser},     {"thread", kThread}};
  if (absl::StrContainsIgnoreCase(name, "version")) return kVersion;
  std::string_view last = LastWord(name);
  // As in user.name and hostName.
  if (absl::EqualsIgnoreCase(last, "name")) {
    name.remove_suffix(last.size());
    while (!name.empty() && !absl::ascii_isalnum(name.back())) name.remove_suffix(1);
    last = LastWord(name);
  }
  for (const auto& [word, role] : kLastWords) {
    if (absl::EqualsIgnoreCase(last, word)) return role;
  }
  return kProse;
}

TextRole RoleOfField(const Type& owner, const Field& field) {
  using enum TextRole;
  const std::optional<Kind> kind = KindOfStruct(owner.name);
  if (kind == Kind::kThread || kind == Kind::kThreadGroup) return kThread;
  if (field.name == "name" && (kind == Kind::kClass || owner.name.ends_with(".types.Package")))
    return kClassName;
  if (kind == Kind::kMethod) return field.name == "descriptor" ? kDescriptor : kTerm;
  if (owner.name == "jdk.NativeLibrary" && field.name == "name") return kPath;
  // A wrapper other than Symbol is one of the JVM's enumerations.
  if (field.type->is_wrapper && !field.type->name.ends_with(".Symbol")) return kTerm;
  if (owner.name == "jdk.ActiveSetting") return kTerm;
  return RoleOfName(field.name);
}

}  // namespace jfrview
