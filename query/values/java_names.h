// The names of classes and methods as Java programmers write them, from the JVM's spelling.
#pragma once

#include <string>
#include <string_view>

namespace jfrview {

// "java/lang/String" is "java.lang.String"; "[[I" is "int[][]".
std::string JavaClassName(std::string_view stored);

// The reverse.
std::string StoredClassName(std::string_view name);

// async-profiler stores a native function as a method of its library, with a false descriptor.
inline bool IsNativeFunction(std::string_view descriptor) { return descriptor.ends_with(")L;"); }

// Whether it is well formed.
bool IsMethodDescriptor(std::string_view descriptor);

// "java.util.Map$Entry" is "Map$Entry".
std::string_view WithoutPackage(std::string_view class_name);

// "java.util.Map" for "java.util.Map.get(Object)". Empty for a native function.
std::string_view ClassOfMethod(std::string_view method);
// "Map.get" for the same.
std::string ShortMethodName(std::string_view method);

// "([Ljava/lang/String;I)V" is "String[], int".
void AppendParameters(std::string_view descriptor, std::string& out);

// A name without the numbers that a JVM gives its lambda classes, which differ from run to run:
// "a.B$$Lambda$12.0x00007f.run()" is "a.B$$Lambda.run()".
std::string StableName(std::string_view name);

}  // namespace jfrview
