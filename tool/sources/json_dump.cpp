#include "tool/sources/json_dump.h"

#include <cJSON.h>

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace jfrview {
namespace {

const cJSON* MemberOf(const cJSON* object, const char* name) {
  return cJSON_GetObjectItemCaseSensitive(object, name);
}

// Releases differ in whether an id is a number or a string.
std::string TextOfJson(const cJSON* value) {
  if (cJSON_IsNumber(value) != 0) return fmt::format("{:.0f}", value->valuedouble);
  return cJSON_IsString(value) != 0 ? Printable(value->valuestring) : "";
}

std::string TextOfMember(const cJSON* object, const char* name) {
  return TextOfJson(MemberOf(object, name));
}

template <typename Visit>
void ForEachItem(const cJSON* array, const Visit& visit) {
  for (const cJSON* item = array != nullptr ? array->child : nullptr; item != nullptr;
       item = item->next)
    visit(item);
}

void AppendThread(const cJSON* thread, std::string& out) {
  out += fmt::format("#{} \"{}\"{} {}\n", TextOfMember(thread, "tid"), TextOfMember(thread, "name"),
                     cJSON_IsTrue(MemberOf(thread, "virtual")) != 0 ? " virtual" : "",
                     TextOfMember(thread, "state"));
  ForEachItem(MemberOf(thread, "stack"),
              [&](const cJSON* frame) { out += fmt::format("    at {}\n", TextOfJson(frame)); });
  const auto add_lock = [&](std::string_view verb, const std::string& object,
                            const std::string& owner = "") {
    if (!object.empty())
      out +=
          fmt::format("    - {} <{}>{}{}\n", verb, object, owner.empty() ? "" : ", owner #", owner);
  };
  const cJSON* blocker = MemberOf(thread, "parkBlocker");
  add_lock("parking to wait for", TextOfMember(blocker, "object"), TextOfMember(blocker, "owner"));
  add_lock("waiting to lock", TextOfMember(thread, "blockedOn"));
  add_lock("waiting on", TextOfMember(thread, "waitingOn"));
  ForEachItem(MemberOf(thread, "monitorsOwned"), [&](const cJSON* frame) {
    ForEachItem(MemberOf(frame, "locks"),
                [&](const cJSON* lock) { add_lock("locked", TextOfJson(lock)); });
  });
  out += '\n';
}

}  // namespace

StatusOr<std::string> PlainFormOfJsonDump(const std::string& json) {
  const char* end = json.c_str();
  const std::unique_ptr<cJSON, void (*)(cJSON*)> root(cJSON_ParseWithOpts(json.c_str(), &end, 1),
                                                      cJSON_Delete);
  if (root == nullptr) {
    return DataError("line {}: the JSON is malformed or cut short",
                     1 + std::count(json.c_str(), end, '\n'));
  }
  const cJSON* dump = MemberOf(root.get(), "threadDump");
  std::string text = fmt::format("{}\n{}\n{}\n\n", TextOfMember(dump, "processId"),
                                 TextOfMember(dump, "time"), TextOfMember(dump, "runtimeVersion"));
  ForEachItem(MemberOf(dump, "threadContainers"), [&](const cJSON* container) {
    ForEachItem(MemberOf(container, "threads"),
                [&](const cJSON* thread) { AppendThread(thread, text); });
  });
  return text;
}

}  // namespace jfrview
