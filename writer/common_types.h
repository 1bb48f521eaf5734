// The JDK's types that every chunk of ours declares.
#pragma once

#include "writer/declarations.h"

namespace jfrview {

// Primitives, annotations, threads, classes and stack traces, with the fields that readers expect.
std::vector<TypeDeclaration> CommonTypes();

// One of the annotations in jdk.jfr.
Annotation Marked(std::string_view name);
Annotation Marked(std::string_view name, std::string_view value);

// A field of an event. It is pooled unless it is a primitive or a string.
FieldDeclaration LabelledField(const char* name, const std::string& type, const char* label,
                               std::vector<Annotation> marks = {});
// One of the agent's event types. It gets a start time before `fields`.
TypeDeclaration OwnEvent(const char* name, const char* label, std::vector<FieldDeclaration> fields);

}  // namespace jfrview
