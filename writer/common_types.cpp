#include "writer/common_types.h"

namespace jfrview {
namespace {

constexpr const char* kStringType = "java.lang.String";

FieldDeclaration Pooled(std::string name, std::string type) {
  return {std::move(name), std::move(type), true};
}

}  // namespace

Annotation Marked(std::string_view name) { return {fmt::format("jdk.jfr.{}", name)}; }

Annotation Marked(std::string_view name, std::string_view value) {
  return {Marked(name).type, {{"value", std::string(value)}}};
}

FieldDeclaration LabelledField(const char* name, const std::string& type, const char* label,
                               std::vector<Annotation> marks) {
  marks.push_back(Marked("Label", label));
  const bool is_pooled = type != kStringType && type.find('.') != std::string::npos;
  return {name, type, is_pooled, false, std::move(marks)};
}

TypeDeclaration OwnEvent(const char* name, const char* label,
                         std::vector<FieldDeclaration> fields) {
  fields.insert(fields.begin(),
                LabelledField("startTime", "long", "Start Time", {Marked("Timestamp", "TICKS")}));
  return {name,
          std::move(fields),
          "jdk.jfr.Event",
          false,
          {Marked("Label", label), {"jdk.jfr.Category", {{"value-0", "jfrview"}}}}};
}

std::vector<TypeDeclaration> CommonTypes() {
  const char* symbol = "jdk.types.Symbol";
  std::vector<TypeDeclaration> types;
  for (const char* name :
       {"boolean", "byte", "char", "short", "int", "long", "float", "double", kStringType})
    types.push_back({name});
  const auto annotation = [&](std::string_view name, std::vector<FieldDeclaration> fields,
                              std::vector<Annotation> marks) {
    types.push_back({Marked(name).type, std::move(fields), "java.lang.annotation.Annotation", false,
                     std::move(marks)});
  };
  annotation("ContentType", {}, {});
  annotation("Label", {{"value", kStringType}}, {});
  annotation("Category", {{"value", kStringType, false, true}}, {});
  for (const char* name : {"Timespan", "Timestamp", "DataAmount"})
    annotation(name, {{"value", kStringType}}, {Marked("ContentType")});
  for (const char* name : {"Frequency", "Percentage", "MemoryAddress"})
    annotation(name, {}, {Marked("ContentType")});
  types.insert(
      types.end(),
      {{.name = symbol, .fields = {{"string", kStringType}}, .is_wrapper = true},
       {.name = "jdk.types.FrameType",
        .fields = {{"description", kStringType}},
        .is_wrapper = true},
       {"jdk.types.ThreadGroup",
        {Pooled("parent", "jdk.types.ThreadGroup"), {"name", kStringType}}},
       {"java.lang.Thread",
        {{"osName", kStringType},
         {"osThreadId", "long"},
         {"javaName", kStringType},
         {"javaThreadId", "long"},
         Pooled("group", "jdk.types.ThreadGroup")}},
       {"jdk.types.ClassLoader", {Pooled("type", "java.lang.Class"), Pooled("name", symbol)}},
       {"java.lang.Class",
        {Pooled("classLoader", "jdk.types.ClassLoader"),
         Pooled("name", symbol),
         {"modifiers", "int"}}},
       {"jdk.types.Method",
        {Pooled("type", "java.lang.Class"),
         Pooled("name", symbol),
         Pooled("descriptor", symbol),
         {"modifiers", "int"},
         {"hidden", "boolean"}}},
       {"jdk.types.StackFrame",
        {Pooled("method", "jdk.types.Method"),
         {"lineNumber", "int"},
         {"bytecodeIndex", "int"},
         Pooled("type", "jdk.types.FrameType")}},
       {"jdk.types.StackTrace",
        {{"truncated", "boolean"}, {"frames", "jdk.types.StackFrame", false, true}}}});
  return types;
}

}  // namespace jfrview
