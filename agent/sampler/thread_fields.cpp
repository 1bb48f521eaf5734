#include "agent/sampler/thread_fields.h"

namespace jfrview {

StatusOr<ThreadFields> ThreadFields::Find(const JavaEnv& env) {
  JavaCalls java(env);
  JNIEnv* jni = env.jni;
  jclass thread = java.Class("java/lang/Thread");
  jclass ownable = java.Class("java/util/concurrent/locks/AbstractOwnableSynchronizer");
  jclass future_task = java.Class("java/util/concurrent/FutureTask");
  ThreadFields fields;
  if (java.Check()) fields.id = jni->GetFieldID(thread, "tid", "J");
  if (java.Check()) fields.address = jni->GetFieldID(thread, "eetop", "J");
  if (java.Check()) fields.name = jni->GetFieldID(thread, "name", "Ljava/lang/String;");
  fields.blocker = java.FieldOf(thread, "parkBlocker");
  fields.owner = java.FieldOf(ownable, "exclusiveOwnerThread");
  fields.runner = java.FieldOf(future_task, "runner");
  if (!java.Check()) return java.status();
  fields.ownable = static_cast<jclass>(jni->NewGlobalRef(ownable));
  fields.future_task = static_cast<jclass>(jni->NewGlobalRef(future_task));
  return fields;
}

jobject ThreadFields::OwnableBlocker(JNIEnv* jni, jthread thread) const {
  jobject object = jni->GetObjectField(thread, blocker);
  if (object == nullptr || jni->IsInstanceOf(object, ownable) != JNI_FALSE) return object;
  jni->DeleteLocalRef(object);
  return nullptr;
}

}  // namespace jfrview
