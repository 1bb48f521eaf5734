#pragma once

#include <functional>

#include "agent/jvm/java_calls.h"

namespace jfrview {

// Has the JVM start a daemon thread, whose `body` is Guarded. `os_name` has at most 15 characters.
// A native thread must never attach itself instead: until its Thread object is complete, JFR on
// JDK 8 and 11 can crash at an allocation or a rotation (as in JDK-8322511).
Status StartAgentThread(const JavaEnv& env, const char* name, const char* os_name,
                        std::function<void()> body);

// For a thread that the JVM knows.
JNIEnv* JniOfThisThread(JavaVM* vm);

}  // namespace jfrview
