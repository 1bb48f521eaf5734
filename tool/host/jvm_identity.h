// Which service and which run each JVM of a source is.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "parser/recording/source.h"
#include "views/catalog/catalog.h"

namespace jfrview {

// Each is empty if the source does not tell.
struct JvmIdentity {
  std::string service;
  std::string host;
  // "PID@START", which is the same in all recordings of one run.
  std::string run;
  // Only from the recorded command line, which the agent's option need not be in.
  bool is_service_inferred = true;
};

// By the number that the field `jvm` of events has.
StatusOr<std::map<int, JvmIdentity>> IdentifyJvms(const Source& source, const Catalog& catalog,
                                                  Budget& budget);

// Fails if its JVMs are of several.
StatusOr<std::string> ServiceOf(const Source& source, const Catalog& catalog, Budget& budget);

}  // namespace jfrview
