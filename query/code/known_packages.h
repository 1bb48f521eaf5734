// Whose code a class is, as far as its name tells. Names have dots.
#pragma once

#include <string>
#include <string_view>

namespace jfrview {

bool IsJdkClass(std::string_view name);
// A lambda's or a method handle's, whose code is in nobody's source.
bool IsHiddenClass(std::string_view name);
// A proxy that a framework has made, in the package of the class that it stands for.
bool IsGeneratedClass(std::string_view name);
// Of a well-known library, framework, server or language runtime, or of a shaded copy of one.
bool IsLibraryClass(std::string_view name);
// A main class that only starts other people's code, as Tomcat's does.
bool IsLauncherClass(std::string_view name);

// A glob for all code of the class's makers: com.shop.* for com.shop.web.Cart. Empty for a class
// with no package.
std::string PackageRootOf(std::string_view name);

}  // namespace jfrview
