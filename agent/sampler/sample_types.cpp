#include "agent/sampler/sample_types.h"

#include <algorithm>

#include "writer/common_types.h"

namespace jfrview {
namespace {

constexpr const char* kJavaString = "java.lang.String";
constexpr const char* kJavaThread = "java.lang.Thread";

FieldDeclaration Labelled(const char* name, const std::string& type, const char* label,
                          std::vector<Annotation> marks = {}) {
  marks.push_back(Marked("Label", label));
  const bool is_pooled = type != kJavaString && type.find('.') != std::string::npos;
  return {name, type, is_pooled, false, std::move(marks)};
}

TypeDeclaration EventOf(const char* name, const char* label, std::vector<FieldDeclaration> fields) {
  fields.insert(fields.begin(),
                Labelled("startTime", "long", "Start Time", {Marked("Timestamp", "TICKS")}));
  return {name,
          std::move(fields),
          "jdk.jfr.Event",
          false,
          {Marked("Label", label), {"jdk.jfr.Category", {{"value-0", "jfrview"}}}}};
}

}  // namespace

std::vector<TypeDeclaration> SampleTypes() {
  std::vector<TypeDeclaration> types = CommonTypes();
  std::ranges::find(types, kJavaThread, &TypeDeclaration::name)
      ->fields.push_back({"virtual", "boolean"});
  types.push_back({"jdk.types.ChunkHeader", {{"payload", "byte", false, true}}});
  types.push_back(
      {.name = "jdk.types.ThreadState", .fields = {{"name", kJavaString}}, .is_wrapper = true});
  types.push_back(EventOf(
      "jfrview.ThreadSample", "Thread Sample",
      {Labelled("eventThread", kJavaThread, "Event Thread"),
       Labelled("stackTrace", "jdk.types.StackTrace", "Stack Trace"),
       Labelled("state", "jdk.types.ThreadState", "State"),
       Labelled("stayed", "long", "Time at This Place", {Marked("Timespan", "MILLISECONDS")}),
       Labelled("cpuTime", "long", "CPU Time", {Marked("Timespan", "MICROSECONDS")}),
       Labelled("blocker", "java.lang.Class", "Blocker"), Labelled("holder", kJavaThread, "Holder"),
       Labelled("carries", kJavaThread, "Carried Thread"), Labelled("weight", "int", "Weight"),
       Labelled("address", kJavaString, "Remote Address"), Labelled("port", "int", "Remote Port"),
       Labelled("inbound", "boolean", "Inbound"), Labelled("path", kJavaString, "Path"),
       Labelled("unasked", "boolean", "Peer Sent Last")}));
  types.push_back(
      EventOf("jfrview.ThreadRound", "Round of Thread Samples",
              {Labelled("threads", "long", "Platform Threads"),
               Labelled("virtualThreads", "long", "Virtual Threads"),
               Labelled("sampledVirtualThreads", "long", "Sampled Virtual Threads"),
               Labelled("hasSeenVirtual", "boolean", "Has Looked at Virtual Threads")}));
  types.push_back(
      EventOf("jfrview.OwnCode", "Own Code",
              {Labelled("packages", kJavaString, "Packages"), Labelled("given", "boolean", "Given"),
               Labelled("evidence", kJavaString, "Evidence")}));
  types.push_back(
      EventOf("jfrview.ProcessSample", "Process Sample",
              {Labelled("sockets", "long", "Sockets"), Labelled("pipes", "long", "Pipes"),
               Labelled("files", "long", "Files"),
               Labelled("otherDescriptors", "long", "Other Descriptors"),
               Labelled("descriptorLimit", "long", "Descriptor Limit"),
               Labelled("commonestPath", kJavaString, "Most Opened File"),
               Labelled("commonestCount", "long", "Times Opened"),
               Labelled("onlineProcessors", "long", "Online Processors"),
               Labelled("allowedProcessors", "long", "Allowed Processors"),
               Labelled("quota", "double", "Quota in Processors"),
               Labelled("residentSize", "long", "Resident Size", {Marked("DataAmount", "BYTES")}),
               Labelled("listeningPorts", kJavaString, "Listening Ports")}));
  types.push_back(EventOf(
      "jfrview.OpenDescriptor", "Descriptor That Stayed Open",
      {Labelled("stackTrace", "jdk.types.StackTrace", "Stack Trace"),
       Labelled("path", kJavaString, "Path"), Labelled("failed", "boolean", "None Was Left")}));
  return types;
}

}  // namespace jfrview
