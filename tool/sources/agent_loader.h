// Loading the agent into a running JVM.
#pragma once

#include <string>

#include "tool/sources/process.h"

namespace jfrview {

// The library is JFRVIEW_AGENT, or libjfrview.so beside this program or in ../lib. A JVM that
// cannot read it gets a copy, which is deleted once it is loaded. A failure's message calls the JVM
// "it".
Status LoadAgentInto(const Process& process, const std::string& options);

}  // namespace jfrview
