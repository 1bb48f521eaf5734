// The JDK's types that every chunk of ours declares.
#pragma once

#include "writer/declarations.h"

namespace jfrview {

// Primitives, annotations, threads, classes and stack traces, with the fields that readers expect.
std::vector<TypeDeclaration> CommonTypes();

// One of the annotations in jdk.jfr.
Annotation Marked(std::string_view name);
Annotation Marked(std::string_view name, std::string_view value);

}  // namespace jfrview
