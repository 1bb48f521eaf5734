#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include <absl/functional/function_ref.h>
#include <jni.h>
#include <jvmti.h>

#include "base/status.h"

namespace jfrview {

struct JvmtiRelease {
  void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
  jvmtiEnv* jvmti;
};
using JvmtiMemory = std::unique_ptr<void, JvmtiRelease>;

// What one thread needs to call into the JVM.
struct JavaEnv {
  JNIEnv* jni;
  jvmtiEnv* jvmti;
  int version;
};

// A run of calls into Java, with its own local references. After the first exception, or a call on
// null, all further calls do nothing and give null, so a caller checks status() once. No exception
// is ever left pending. JNI ignores access rules, so private members work too.
class JavaCalls {
 public:
  JavaCalls(JNIEnv* jni, jvmtiEnv* jvmti);
  explicit JavaCalls(const JavaEnv& env) : JavaCalls(env.jni, env.jvmti) {}
  JavaCalls(const JavaCalls&) = delete;
  JavaCalls& operator=(const JavaCalls&) = delete;
  ~JavaCalls();

  const Status& status() const { return status_; }

  // Loads and initialises one of the JDK's.
  jclass Class(const char* name);
  jobject New(const char* class_name, const char* signature = "()V",
              std::initializer_list<jvalue> arguments = {});
  jobject NewString(std::string_view text);
  jobject NewList(std::initializer_list<jobject> items);

  // For a collection or an array of objects. Each item has a run of its own, whose failure is this
  // one's too.
  void ForEach(jobject items, absl::FunctionRef<void(JavaCalls&, jobject)> visit);

  // The signature of a method that the class itself declares, or "" if it has none of that name.
  // Trying signatures instead would throw errors, which the recording would then show.
  std::string SignatureOf(jclass type, const char* name);

  // The signature's return type says which member of the result is set.
  jvalue Call(jobject object, const char* name, const std::string& signature,
              std::initializer_list<jvalue> arguments = {});
  jvalue CallStatic(jclass type, const char* name, const std::string& signature,
                    std::initializer_list<jvalue> arguments = {});
  // A method of the object's own class that takes nothing, and gives an object of whatever type.
  jobject CallGetter(jobject object, const char* name);
  // A field of whatever object type.
  jobject ObjectField(jobject object, const char* name);
  jobject StaticObjectField(jclass type, const char* name);

  jfieldID FieldOf(jclass type, const char* name);

  // "" for null.
  std::string ToString(jobject object);

  // Runs `body` as if in synchronized (object).
  template <typename Body>
  void Synchronized(jobject object, const Body& body) {
    if (!Usable(object) || jni_->MonitorEnter(object) != JNI_OK) return;
    const Unlock unlock{jni_, object};
    body();
  }

  // Records a pending exception. False if this or any earlier call has failed.
  bool Check();

 private:
  struct Unlock {
    JNIEnv* jni;
    jobject object;
    ~Unlock() { jni->MonitorExit(object); }
  };

  bool Usable(const void* reference);

  JNIEnv* jni_;
  jvmtiEnv* jvmti_;
  bool has_frame_;
  Status status_;
};

}  // namespace jfrview
