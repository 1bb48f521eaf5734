#include "agent/sampler/sample_types.h"

#include <algorithm>

#include "writer/common_types.h"

namespace jfrview {
namespace {

constexpr const char* kJavaString = "java.lang.String";
constexpr const char* kJavaThread = "java.lang.Thread";

}  // namespace

std::vector<TypeDeclaration> SampleTypes() {
  std::vector<TypeDeclaration> types = CommonTypes();
  std::ranges::find(types, kJavaThread, &TypeDeclaration::name)
      ->fields.push_back({"virtual", "boolean"});
  types.push_back({"jdk.types.ChunkHeader", {{"payload", "byte", false, true}}});
  types.push_back(
      {.name = "jdk.types.ThreadState", .fields = {{"name", kJavaString}}, .is_wrapper = true});
  types.push_back(OwnEvent(
      "jfrview.ThreadSample", "Thread Sample",
      {LabelledField("eventThread", kJavaThread, "Event Thread"),
       LabelledField("stackTrace", "jdk.types.StackTrace", "Stack Trace"),
       LabelledField("state", "jdk.types.ThreadState", "State"),
       LabelledField("stayed", "long", "Time at This Place", {Marked("Timespan", "MILLISECONDS")}),
       LabelledField("cpuTime", "long", "CPU Time", {Marked("Timespan", "MICROSECONDS")}),
       LabelledField("blocker", "java.lang.Class", "Blocker"),
       LabelledField("holder", kJavaThread, "Holder"),
       LabelledField("carries", kJavaThread, "Carried Thread"),
       LabelledField("weight", "int", "Weight"),
       LabelledField("address", kJavaString, "Remote Address"),
       LabelledField("port", "int", "Remote Port"), LabelledField("inbound", "boolean", "Inbound"),
       LabelledField("path", kJavaString, "Path"),
       LabelledField("unasked", "boolean", "Peer Sent Last")}));
  types.push_back(
      OwnEvent("jfrview.ThreadRound", "Round of Thread Samples",
               {LabelledField("threads", "long", "Platform Threads"),
                LabelledField("virtualThreads", "long", "Virtual Threads"),
                LabelledField("sampledVirtualThreads", "long", "Sampled Virtual Threads"),
                LabelledField("hasSeenVirtual", "boolean", "Has Looked at Virtual Threads")}));
  types.push_back(OwnEvent("jfrview.OwnCode", "Own Code",
                           {LabelledField("packages", kJavaString, "Packages"),
                            LabelledField("given", "boolean", "Given"),
                            LabelledField("evidence", kJavaString, "Evidence")}));
  types.push_back(OwnEvent(
      "jfrview.ProcessSample", "Process Sample",
      {LabelledField("sockets", "long", "Sockets"), LabelledField("pipes", "long", "Pipes"),
       LabelledField("files", "long", "Files"),
       LabelledField("otherDescriptors", "long", "Other Descriptors"),
       LabelledField("descriptorLimit", "long", "Descriptor Limit"),
       LabelledField("commonestPath", kJavaString, "Most Opened File"),
       LabelledField("commonestCount", "long", "Times Opened"),
       LabelledField("onlineProcessors", "long", "Online Processors"),
       LabelledField("allowedProcessors", "long", "Allowed Processors"),
       LabelledField("quota", "double", "Quota in Processors"),
       LabelledField("residentSize", "long", "Resident Size", {Marked("DataAmount", "BYTES")}),
       LabelledField("listeningPorts", kJavaString, "Listening Ports")}));
  types.push_back(OwnEvent("jfrview.OpenDescriptor", "Descriptor That Stayed Open",
                           {LabelledField("stackTrace", "jdk.types.StackTrace", "Stack Trace"),
                            LabelledField("path", kJavaString, "Path"),
                            LabelledField("failed", "boolean", "None Was Left")}));
  return types;
}

}  // namespace jfrview
