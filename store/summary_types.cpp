#include "store/summary_types.h"

#include "writer/common_types.h"

namespace jfrview {
namespace {

FieldDeclaration Count(const char* name, const char* label) {
  return LabelledField(name, "long", label);
}

FieldDeclaration Bytes(const char* name, const char* label) {
  return LabelledField(name, "long", label, {Marked("DataAmount", "BYTES")});
}

FieldDeclaration Timespan(const char* name, const char* label) {
  return LabelledField(name, "long", label, {Marked("Timespan", "NANOSECONDS")});
}

FieldDeclaration Timestamp(const char* name, const char* label) {
  return LabelledField(name, "long", label, {Marked("Timestamp", "TICKS")});
}

FieldDeclaration Words(const char* name, const char* label) {
  return LabelledField(name, "java.lang.String", label);
}

TypeDeclaration Ranking(size_t index, const char* label, FieldDeclaration amount) {
  return OwnEvent(
      kRankingTypes[index].first, label,
      {LabelledField("site", "jdk.types.Symbol", "Site"),
       LabelledField("shortSite", "jdk.types.Symbol", "Site, in Short"), std::move(amount)});
}

TypeDeclaration WithFinding(const char* name, const char* label,
                            std::vector<FieldDeclaration> fields) {
  fields.insert(fields.begin(), {Words("severity", "Severity"), Words("rule", "Rule"),
                                 Words("finding", "Finding"), Words("evidence", "Evidence"),
                                 Words("responsible", "Responsible"), Words("callPath", "Path")});
  return OwnEvent(name, label, std::move(fields));
}

}  // namespace

std::vector<TypeDeclaration> SummaryTypes() {
  std::vector<TypeDeclaration> types = CommonTypes();
  types.insert(
      types.end(),
      {OwnEvent(
           "jfrview.History", "Minute of History",
           {Timespan("length", "Length"), Count("pid", "Process Identifier"),
            Timestamp("jvmStart", "JVM Start Time"),
            LabelledField("cpu", "double", "CPU", {Marked("Percentage")}),
            Timespan("cpuTime", "CPU Time of Java Threads"), Timespan("gcPauses", "GC Pauses"),
            Count("oldCollections", "Old Collections"), Bytes("heap", "Highest Heap after GC"),
            Bytes("lowestHeap", "Lowest Heap after GC"), Bytes("heapCommitted", "Committed Heap"),
            Bytes("heapLimit", "Maximum Heap"), Bytes("allocated", "Allocated"),
            Timespan("blocked", "Blocked"), Timespan("io", "I/O"),
            Count("exceptions", "Exceptions"), Count("threads", "Threads"),
            Count("descriptors", "Descriptors"), Bytes("residentSize", "Resident Size")}),
       Ranking(0, "CPU Samples in a Minute", Count("samples", "Samples")),
       Ranking(1, "Waiting in a Minute", Timespan("waited", "Waited")),
       Ranking(2, "Allocation in a Minute", Bytes("allocated", "Allocated")),
       Ranking(3, "Exceptions in a Minute", Count("exceptions", "Exceptions")),
       WithFinding("jfrview.Incident", "Incident",
                   {Timestamp("lastSeen", "Last Seen"),
                    LabelledField("ongoing", "boolean", "Still Went On"),
                    Words("service", "Service"), Count("pid", "Process Identifier")}),
       WithFinding("jfrview.Finding", "Finding of an Incident",
                   {Timestamp("since", "Since"), Timestamp("until", "Until"),
                    Words("symptoms", "Symptoms"), Words("next", "Next")})});
  return types;
}

}  // namespace jfrview
