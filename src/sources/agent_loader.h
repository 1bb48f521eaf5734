// Loading the agent into a running JVM.
#pragma once

#include <string>

#include "sources/process.h"

namespace jfrview {

// The agent that goes with this program: JFRVIEW_AGENT, or libjfrview.so beside it or in ../lib.
StatusOr<std::string> FindAgentLibrary();

// A JVM that cannot read `library` gets a copy, which is deleted once it is loaded. A failure's
// message calls the JVM "it".
Status LoadAgentInto(const Process& process, const std::string& library,
                     const std::string& options);

}  // namespace jfrview
