#include "agent/jvm/jvm_properties.h"

#include <span>

#include "agent/jvm/java_calls.h"

namespace jfrview {

std::string JvmProperty(jvmtiEnv* jvmti, const char* name) {
  char* value = nullptr;
  if (jvmti->GetSystemProperty(name, &value) != JVMTI_ERROR_NONE || value == nullptr) return "";
  const JvmtiMemory owner(value, {jvmti});
  return value;
}

std::vector<Fact> JvmProperties(jvmtiEnv* jvmti) {
  jint count = 0;
  char** names = nullptr;
  if (jvmti->GetSystemProperties(&count, &names) != JVMTI_ERROR_NONE) return {};
  const JvmtiMemory owner(static_cast<void*>(names), {jvmti});
  std::vector<Fact> properties;
  for (char* name : std::span(names, count)) {
    const JvmtiMemory name_owner(name, {jvmti});
    // It is HotSpot's own, which JDK 11 and 17 list all the same.
    if (std::string_view(name) == "jdk.boot.class.path.append") continue;
    properties.push_back({Fact::Kind::kProperty, name, JvmProperty(jvmti, name)});
  }
  return properties;
}

}  // namespace jfrview
