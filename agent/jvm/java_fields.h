// Reading objects with no Java code run, no heap taken and no exception thrown. It therefore works
// in a JVM whose heap is full, and cannot wait for a lock of the application's. Each function takes
// null, and gives null for what is missing. References are local ones.
#pragma once

#include <string>
#include <string_view>

#include "agent/jvm/java_calls.h"

namespace jfrview {

// One of the JDK's, which is loaded if need be, but not initialised.
jclass BootClass(const JavaEnv& env, const char* name);
bool IsInitialized(const JavaEnv& env, jclass type);

// An instance field that holds an object. That of a superclass comes first, since an application's
// subclass can have one of the same name and another type.
jfieldID FindObjectField(const JavaEnv& env, jclass type, std::string_view name);
// One that the class itself declares.
jfieldID FindStaticField(const JavaEnv& env, jclass type, std::string_view name);

// These look the field up each time, which takes microseconds.
jobject ReadField(const JavaEnv& env, jobject object, std::string_view name);
jobject ReadStaticField(const JavaEnv& env, jclass type, std::string_view name);

std::string TextOfString(JNIEnv* jni, jobject string);
// As the JVM spells it: java/lang/String.
std::string NameOfClass(const JavaEnv& env, jclass type);
std::string ClassNameOf(const JavaEnv& env, jobject object);

}  // namespace jfrview
