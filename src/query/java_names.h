// The names of classes and methods as Java programmers write them, from the JVM's spelling.
#pragma once

#include <string>
#include <string_view>

namespace jfrview {

// "java/lang/String" is "java.lang.String"; "[[I" is "int[][]".
std::string JavaClassName(std::string_view stored);

// "java.util.Map$Entry" is "Map$Entry".
std::string_view WithoutPackage(std::string_view class_name);

// "([Ljava/lang/String;I)V" is "String[], int".
void AppendParameters(std::string_view descriptor, std::string& out);

// A name without the numbers that a JVM gives its lambda classes, which differ from run to run:
// "a.B$$Lambda$12.0x00007f.run()" is "a.B$$Lambda.run()".
std::string StableName(std::string_view name);

}  // namespace jfrview
