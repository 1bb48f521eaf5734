#include "query/tables/thread_tables.h"

#include "base/lists.h"
#include "query/values/call_path.h"

namespace jfrview {
namespace {

std::vector<Column> WithFieldLabels(std::vector<Column> columns) {
  for (Column& column : columns) column.field_label = column.label;
  return columns;
}

std::vector<Column> CommonColumnsAnd(const std::vector<Column>& more) {
  std::vector<Column> columns = {{"time", "Time", {Kind::kTimestamp}},
                                 {"jvm", "JVM", {Kind::kNumber}},
                                 {"thread", "Thread", {Kind::kThread}},
                                 {"pool", "Pool", {Kind::kText}},
                                 {"state", "State", {Kind::kText}},
                                 {"waitingFor", "Waiting For", {Kind::kText}},
                                 {"site", "Site", {Kind::kMethod}},
                                 {"entry", "Entry", {Kind::kMethod}},
                                 {"path", "Path", kCallPath},
                                 {"call", "Call", {Kind::kMethod}},
                                 {"stackTrace", "Stack Trace", {Kind::kStackTrace}},
                                 {"truncated", "Truncated", {Kind::kBoolean}},
                                 {"class", "Class", {Kind::kClass}},
                                 {"host", "Host", {Kind::kText}},
                                 {"port", "Remote Port", {Kind::kNumber}},
                                 {"file", "File", {Kind::kText}}};
  AddAll(columns, more);
  return WithFieldLabels(std::move(columns));
}

}  // namespace

std::vector<Column> ThreadsColumns() {
  return CommonColumnsAnd({{"stayed", "Time in This Wait", {Kind::kDuration}},
                           {"holder", "Holder", {Kind::kThread}},
                           {"carries", "Carried Thread", {Kind::kThread}},
                           {"virtual", "Virtual", {Kind::kBoolean}},
                           {"weight", "Weight", {Kind::kNumber}}});
}

std::vector<Column> ThreadTimeColumns() {
  return CommonColumnsAnd({{"duration", "Duration", {Kind::kDuration}}});
}

std::vector<Column> WaitsColumns() {
  return CommonColumnsAnd({{"duration", "Duration", {Kind::kDuration}},
                           {"waits", "Waits", {Kind::kNumber}},
                           {"waiting", "Still Waiting", {Kind::kNumber}},
                           {"longest", "Longest", {Kind::kDuration}}});
}

std::vector<Column> ThreadCpuColumns() {
  return WithFieldLabels({{"time", "Time", {Kind::kTimestamp}},
                          {"thread", "Thread", {Kind::kThread}},
                          {"cpu", "CPU Time", {Kind::kDuration}},
                          {"running", "Running", {Kind::kDuration}}});
}

std::vector<Column> ProcessColumns() {
  return WithFieldLabels({{"time", "Time", {Kind::kTimestamp}},
                          {"sockets", "Sockets", {Kind::kNumber}},
                          {"pipes", "Pipes", {Kind::kNumber}},
                          {"files", "Files", {Kind::kNumber}},
                          {"otherDescriptors", "Other Descriptors", {Kind::kNumber}},
                          {"descriptorLimit", "Descriptor Limit", {Kind::kNumber}},
                          {"commonestPath", "Most Opened File", {Kind::kText}},
                          {"commonestCount", "Times Opened", {Kind::kNumber}},
                          {"onlineProcessors", "Online Processors", {Kind::kNumber}},
                          {"allowedProcessors", "Allowed Processors", {Kind::kNumber}},
                          {"quota", "Quota in Processors", {Kind::kNumber}},
                          {"residentSize", "Resident Size", {Kind::kNumber, Unit::kBytes}},
                          {"listeningPorts", "Listening Ports", {Kind::kText}}});
}

std::vector<Column> HoldupColumns() {
  return WithFieldLabels({{"cause", "Cause", {Kind::kText}},
                          {"severity", "Severity", {Kind::kText}},
                          {"since", "Since", {Kind::kTimestamp}},
                          {"until", "Until", {Kind::kTimestamp}},
                          {"ongoing", "Ongoing", {Kind::kBoolean}},
                          {"stuck", "Stuck", {Kind::kBoolean}},
                          {"description", "Description", {Kind::kText}},
                          {"resource", "Resource", {Kind::kText}},
                          {"pool", "Pool", {Kind::kText}},
                          {"site", "Site", {Kind::kMethod}},
                          {"path", "Path", kCallPath},
                          {"call", "Call", {Kind::kMethod}},
                          {"waiterSite", "Waiters' Site", {Kind::kMethod}},
                          {"caller", "Caller", {Kind::kMethod}},
                          {"client", "Client", {Kind::kMethod}}});
}

std::vector<Column> BlockersColumns() {
  return WithFieldLabels({{"jvm", "JVM", {Kind::kNumber}},
                          {"depth", "Depth", {Kind::kNumber}},
                          {"holder", "Holder", {Kind::kText}},
                          {"holders", "Holders", {Kind::kNumber}},
                          {"holderState", "Holder's State", {Kind::kText}},
                          {"holderStayed", "Holder's Time There", {Kind::kDuration}},
                          {"holderPath", "Holder's Path", kCallPath},
                          {"holderCall", "Holder's Call", {Kind::kMethod}},
                          {"resource", "Resource", {Kind::kText}},
                          {"certain", "Certain", {Kind::kBoolean}},
                          {"cycle", "In a Cycle", {Kind::kBoolean}},
                          {"waiter", "Waiter", {Kind::kText}},
                          {"waiters", "Waiters", {Kind::kNumber}},
                          {"waiterState", "Waiter's State", {Kind::kText}},
                          {"waiterPath", "Waiter's Path", kCallPath},
                          {"waiterCall", "Waiter's Call", {Kind::kMethod}},
                          {"longest", "Longest", {Kind::kDuration}}});
}

}  // namespace jfrview
