#include "protocol/facts.h"

#include <algorithm>

#include "base/text.h"
#include "writer/chunk_writer.h"
#include "writer/declarations.h"
#include "writer/in_memory.h"

namespace jfrview {
namespace {

struct FactType {
  const char* name;
  const char* label;
  // The names and labels of its fields.
  std::pair<const char*, const char*> key, value;
};

// By Fact::Kind.
constexpr FactType kFactTypes[] = {
    {"jdk.InitialEnvironmentVariable",
     "Initial Environment Variable",
     {"key", "Key"},
     {"value", "Value"}},
    {"jdk.InitialSystemProperty", "Initial System Property", {"key", "Key"}, {"value", "Value"}},
    {"jdk.SystemProcess",
     "System Process",
     {"pid", "Process Identifier"},
     {"commandLine", "Command Line"}}};

const FactType& TypeOf(const Fact& fact) { return kFactTypes[static_cast<size_t>(fact.kind)]; }

// A type with no facts is left out, or it would look as if there were none in the JVM.
std::vector<TypeDeclaration> DeclareFactTypes(std::span<const Fact> facts) {
  constexpr const char* kString = "java.lang.String";
  const auto label = [](const char* text) {
    return Annotation{"jdk.jfr.Label", {{"value", text}}};
  };
  std::vector<TypeDeclaration> types = {{"long"}, {kString}};
  for (const char* name : {"jdk.jfr.Label", "jdk.jfr.Timestamp"})
    types.push_back({name, {{"value", kString}}, "java.lang.annotation.Annotation"});
  const Annotation ticks{"jdk.jfr.Timestamp", {{"value", "TICKS"}}};
  for (const FactType& type : kFactTypes) {
    if (std::ranges::none_of(facts, [&](const Fact& fact) { return &TypeOf(fact) == &type; }))
      continue;
    types.push_back({type.name,
                     {{"startTime", "long", false, false, {label("Start Time"), ticks}},
                      {type.key.first, kString, false, false, {label(type.key.second)}},
                      {type.value.first, kString, false, false, {label(type.value.second)}}},
                     "jdk.jfr.Event",
                     false,
                     {label(type.label)}});
  }
  return types;
}

}  // namespace

StatusOr<Recording> RecordingOfFacts(std::span<const Fact> facts, absl::Time time) {
  if (facts.empty()) return Recording();
  const int64_t nanos = absl::ToUnixNanos(time);
  ASSIGN_OR_RETURN(const std::string declarations, EncodeMetadata(DeclareFactTypes(facts), 0));
  ASSIGN_OR_RETURN(const auto metadata, Metadata::Parse(AsBytes(declarations)));
  ChunkWriter writer(*metadata);
  for (const Fact& fact : facts) {
    const FactType& type = TypeOf(fact);
    Content event;
    auto& fields = event.value.emplace<Content::Members>();
    fields.emplace_back("startTime", Content{int64_t{0}});
    fields.emplace_back(type.key.first, Content{RepairUtf8(fact.key)});
    fields.emplace_back(type.value.first, Content{RepairUtf8(fact.value)});
    RETURN_IF_ERROR(writer.AddEvent(*metadata->FindType(type.name), event));
  }
  return RecordingInMemory(writer, {.start = nanos, .end = nanos, .metadata = declarations},
                           "the JVM's facts");
}

}  // namespace jfrview
