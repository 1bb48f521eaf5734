#include "agent/jvm/java_fields.h"

#include <span>

#include <absl/strings/strip.h>

#include "agent/jvm/debug_tables.h"
#include "base/text.h"

namespace jfrview {
namespace {

jfieldID DeclaredObjectField(jvmtiEnv* jvmti, jclass type, std::string_view name, bool is_static) {
  constexpr jint kStatic = 8;
  jint count = 0;
  jfieldID* fields = nullptr;
  if (jvmti->GetClassFields(type, &count, &fields) != JVMTI_ERROR_NONE) return nullptr;
  const JvmtiMemory owner(static_cast<void*>(fields), {jvmti});
  for (jfieldID field : std::span(fields, count)) {
    char* field_name = nullptr;
    char* signature = nullptr;
    if (jvmti->GetFieldName(type, field, &field_name, &signature, nullptr) != JVMTI_ERROR_NONE)
      continue;
    const JvmtiMemory owners[] = {{field_name, {jvmti}}, {signature, {jvmti}}};
    jint modifiers = 0;
    if (field_name == name && (signature[0] == 'L' || signature[0] == '[') &&
        jvmti->GetFieldModifiers(type, field, &modifiers) == JVMTI_ERROR_NONE &&
        ((modifiers & kStatic) != 0) == is_static)
      return field;
  }
  return nullptr;
}

}  // namespace

// Not FindClass, which on the agent's threads goes through the application's class loader: that
// takes heap and locks, and can be the application's own code.
jclass BootClass(const JavaEnv& env, const char* name) {
  static const auto kFind = [&] {
    JavaVM* vm = nullptr;
    env.jni->GetJavaVM(&vm);
    return reinterpret_cast<jclass (*)(JNIEnv*, const char*)>(
        JvmSymbol(vm, "JVM_FindClassFromBootLoader"));
  }();
  return kFind != nullptr ? kFind(env.jni, name) : nullptr;
}

bool IsInitialized(const JavaEnv& env, jclass type) {
  jint status = 0;
  return type != nullptr && env.jvmti->GetClassStatus(type, &status) == JVMTI_ERROR_NONE &&
         (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

jfieldID FindObjectField(const JavaEnv& env, jclass type, std::string_view name) {
  if (type == nullptr) return nullptr;
  jclass parent = env.jni->GetSuperclass(type);
  jfieldID field = FindObjectField(env, parent, name);
  env.jni->DeleteLocalRef(parent);
  return field != nullptr ? field : DeclaredObjectField(env.jvmti, type, name, false);
}

jfieldID FindStaticField(const JavaEnv& env, jclass type, std::string_view name) {
  return type != nullptr ? DeclaredObjectField(env.jvmti, type, name, true) : nullptr;
}

jobject ReadField(const JavaEnv& env, jobject object, std::string_view name) {
  if (object == nullptr) return nullptr;
  jclass type = env.jni->GetObjectClass(object);
  jfieldID field = FindObjectField(env, type, name);
  env.jni->DeleteLocalRef(type);
  return field != nullptr ? env.jni->GetObjectField(object, field) : nullptr;
}

jobject ReadStaticField(const JavaEnv& env, jclass type, std::string_view name) {
  jfieldID field = FindStaticField(env, type, name);
  return field != nullptr ? env.jni->GetStaticObjectField(type, field) : nullptr;
}

std::string TextOfString(JNIEnv* jni, jobject string) {
  if (string == nullptr) return "";
  auto* text = static_cast<jstring>(string);
  // One more, for the NUL that HotSpot adds.
  std::string bytes(static_cast<size_t>(jni->GetStringUTFLength(text)) + 1, '\0');
  jni->GetStringUTFRegion(text, 0, jni->GetStringLength(text), bytes.data());
  bytes.pop_back();
  return RepairUtf8(bytes);
}

std::string NameOfClass(const JavaEnv& env, jclass type) {
  char* signature = nullptr;
  if (type == nullptr ||
      env.jvmti->GetClassSignature(type, &signature, nullptr) != JVMTI_ERROR_NONE)
    return "";
  const JvmtiMemory owner(signature, {env.jvmti});
  std::string_view name = signature;
  if (absl::ConsumePrefix(&name, "L")) name.remove_suffix(1);
  return RepairUtf8(name);
}

std::string ClassNameOf(const JavaEnv& env, jobject object) {
  jclass type = object != nullptr ? env.jni->GetObjectClass(object) : nullptr;
  std::string name = NameOfClass(env, type);
  env.jni->DeleteLocalRef(type);
  return name;
}

}  // namespace jfrview
