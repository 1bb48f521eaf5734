#include "agent/jvm/java_calls.h"

#include <span>

#include <absl/cleanup/cleanup.h>

#include "agent/jvm/java_fields.h"
#include "base/text.h"

namespace jfrview {
namespace {

constexpr int kLocalReferences = 256;

char ReturnType(const std::string& signature) { return signature[signature.find(')') + 1]; }

// Empty if it throws.
std::string TextOf(JNIEnv* jni, jobject object) {
  jmethodID method =
      jni->GetMethodID(jni->GetObjectClass(object), "toString", "()Ljava/lang/String;");
  if (method == nullptr) return "";
  jobject string = jni->CallObjectMethod(object, method);
  return jni->ExceptionCheck() != JNI_FALSE ? "" : TextOfString(jni, string);
}

}  // namespace

JavaCalls::JavaCalls(JNIEnv* jni, jvmtiEnv* jvmti)
    : jni_(jni), jvmti_(jvmti), has_frame_(jni->PushLocalFrame(kLocalReferences) == JNI_OK) {
  Check();
}

JavaCalls::~JavaCalls() {
  if (has_frame_) jni_->PopLocalFrame(nullptr);
}

bool JavaCalls::Check() {
  if (jni_->ExceptionCheck() == JNI_FALSE) return status_.ok();
  jthrowable thrown = jni_->ExceptionOccurred();
  jni_->ExceptionClear();
  // On a full heap, even describing the exception throws.
  const absl::Cleanup clear = [this] { jni_->ExceptionClear(); };
  const std::string text = TextOf(jni_, thrown);
  status_.Update(
      absl::UnavailableError(text.empty() ? "a Java exception, probably OutOfMemoryError" : text));
  return false;
}

bool JavaCalls::Usable(const void* reference) {
  if (Check() && reference == nullptr)
    status_ = absl::UnavailableError("the JDK gave an unexpected null");
  return status_.ok();
}

jclass JavaCalls::Class(const char* name) {
  jclass type = status_.ok() ? BootClass({jni_, jvmti_, 0}, name) : nullptr;
  if (Check() && type == nullptr)
    status_ = absl::UnavailableError(fmt::format("there is no class {}", name));
  // Asking for any method initialises it.
  if (status_.ok()) jni_->GetMethodID(type, "hashCode", "()I");
  return Check() ? type : nullptr;
}

jobject JavaCalls::New(const char* class_name, const char* signature,
                       std::initializer_list<jvalue> arguments) {
  jclass type = Class(class_name);
  jmethodID constructor = type != nullptr ? jni_->GetMethodID(type, "<init>", signature) : nullptr;
  jobject object =
      Usable(constructor) ? jni_->NewObjectA(type, constructor, arguments.begin()) : nullptr;
  return Usable(object) ? object : nullptr;
}

// Not NewStringUTF, which takes the JVM's modified UTF-8 and garbles characters past U+FFFF.
jobject JavaCalls::NewString(std::string_view text) {
  const std::u16string units = ToUtf16(text);
  jobject string = status_.ok() ? jni_->NewString(reinterpret_cast<const jchar*>(units.data()),
                                                  static_cast<jsize>(units.size()))
                                : nullptr;
  return Usable(string) ? string : nullptr;
}

jobject JavaCalls::NewList(std::initializer_list<jobject> items) {
  jobject list = New("java/util/ArrayList");
  for (jobject item : items) Call(list, "add", "(Ljava/lang/Object;)Z", {{.l = item}});
  return list;
}

void JavaCalls::ForEach(jobject items, absl::FunctionRef<void(JavaCalls&, jobject)> visit) {
  jclass collection = Class("java/util/Collection");
  if (!Usable(items)) return;
  if (jni_->IsInstanceOf(items, collection) != JNI_FALSE)
    items = Call(items, "toArray", "()[Ljava/lang/Object;").l;
  auto* array = static_cast<jobjectArray>(items);
  for (jsize i = 0; status_.ok() && i < jni_->GetArrayLength(array); ++i) {
    JavaCalls one(jni_, jvmti_);
    if (one.status().ok()) visit(one, jni_->GetObjectArrayElement(array, i));
    status_.Update(one.status());
  }
}

std::string JavaCalls::SignatureOf(jclass type, const char* name) {
  jint count = 0;
  jmethodID* methods = nullptr;
  if (!Usable(type) || jvmti_->GetClassMethods(type, &count, &methods) != JVMTI_ERROR_NONE)
    return "";
  const JvmtiMemory owner(static_cast<void*>(methods), {jvmti_});
  for (jmethodID method : std::span(methods, count)) {
    char* method_name = nullptr;
    char* signature = nullptr;
    if (jvmti_->GetMethodName(method, &method_name, &signature, nullptr) != JVMTI_ERROR_NONE)
      continue;
    const JvmtiMemory owners[] = {{method_name, {jvmti_}}, {signature, {jvmti_}}};
    if (std::string_view(method_name) == name) return signature;
  }
  return "";
}

jvalue JavaCalls::Call(jobject object, const char* name, const std::string& signature,
                       std::initializer_list<jvalue> arguments) {
  jvalue result{.j = 0};
  if (!Usable(object)) return result;
  jmethodID method = jni_->GetMethodID(jni_->GetObjectClass(object), name, signature.c_str());
  if (!Usable(method)) return result;
  if (ReturnType(signature) == 'V') {
    jni_->CallVoidMethodA(object, method, arguments.begin());
  } else if (ReturnType(signature) == 'Z') {
    result.z = jni_->CallBooleanMethodA(object, method, arguments.begin());
  } else if (ReturnType(signature) == 'I') {
    result.i = jni_->CallIntMethodA(object, method, arguments.begin());
  } else if (ReturnType(signature) == 'J') {
    result.j = jni_->CallLongMethodA(object, method, arguments.begin());
  } else {
    result.l = jni_->CallObjectMethodA(object, method, arguments.begin());
  }
  return Check() ? result : jvalue{.j = 0};
}

jvalue JavaCalls::CallStatic(jclass type, const char* name, const std::string& signature,
                             std::initializer_list<jvalue> arguments) {
  jvalue result{.j = 0};
  jmethodID method =
      Usable(type) ? jni_->GetStaticMethodID(type, name, signature.c_str()) : nullptr;
  if (!Usable(method)) return result;
  if (ReturnType(signature) == 'V') {
    jni_->CallStaticVoidMethodA(type, method, arguments.begin());
  } else if (ReturnType(signature) == 'Z') {
    result.z = jni_->CallStaticBooleanMethodA(type, method, arguments.begin());
  } else if (ReturnType(signature) == 'I') {
    result.i = jni_->CallStaticIntMethodA(type, method, arguments.begin());
  } else if (ReturnType(signature) == 'J') {
    result.j = jni_->CallStaticLongMethodA(type, method, arguments.begin());
  } else {
    result.l = jni_->CallStaticObjectMethodA(type, method, arguments.begin());
  }
  return Check() ? result : jvalue{.j = 0};
}

jobject JavaCalls::CallGetter(jobject object, const char* name) {
  const std::string signature =
      Usable(object) ? SignatureOf(jni_->GetObjectClass(object), name) : "";
  if (!signature.starts_with("()L")) {
    status_.Update(absl::UnavailableError(fmt::format("this JDK has no method {}()", name)));
  }
  return Call(object, name, signature).l;
}

jfieldID JavaCalls::FieldOf(jclass type, const char* name) {
  if (!Usable(type)) return nullptr;
  jfieldID field = FindObjectField({jni_, jvmti_, 0}, type, name);
  if (field == nullptr) field = FindStaticField({jni_, jvmti_, 0}, type, name);
  if (field == nullptr)
    status_.Update(absl::UnavailableError(fmt::format("this JDK has no field {}", name)));
  return field;
}

jobject JavaCalls::ObjectField(jobject object, const char* name) {
  jfieldID field = Usable(object) ? FieldOf(jni_->GetObjectClass(object), name) : nullptr;
  return Usable(field) ? jni_->GetObjectField(object, field) : nullptr;
}

jobject JavaCalls::StaticObjectField(jclass type, const char* name) {
  jfieldID field = FieldOf(type, name);
  return Usable(field) ? jni_->GetStaticObjectField(type, field) : nullptr;
}

std::string JavaCalls::ToString(jobject object) {
  if (object == nullptr || !status_.ok()) return "";
  std::string text = TextOf(jni_, object);
  Check();
  return text;
}

}  // namespace jfrview
