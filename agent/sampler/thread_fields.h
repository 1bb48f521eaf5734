// The fields of threads, locks and tasks that the sampler reads. They are alike from JDK 8 to 25.
#pragma once

#include "agent/jvm/java_calls.h"

namespace jfrview {

struct ThreadFields {
  static StatusOr<ThreadFields> Find(const JavaEnv& env);

  // The object that the thread is parked on, if a thread can own that.
  jobject OwnableBlocker(JNIEnv* jni, jthread thread) const;

  // Of a thread.
  jfieldID id = nullptr;
  jfieldID name = nullptr;
  jfieldID address = nullptr;
  jfieldID blocker = nullptr;
  // The classes are global references.
  jclass ownable = nullptr;
  jfieldID owner = nullptr;
  jclass future_task = nullptr;
  jfieldID runner = nullptr;
};

}  // namespace jfrview
