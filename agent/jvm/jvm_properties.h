// The system properties with which the JVM started. Reading them takes no Java heap.
#pragma once

#include <string>
#include <vector>

#include <jvmti.h>

#include "protocol/facts.h"

namespace jfrview {

// While the agent loads, or on a Java thread. Empty if it is not set.
std::string JvmProperty(jvmtiEnv* jvmti, const char* name);
std::vector<Fact> JvmProperties(jvmtiEnv* jvmti);

}  // namespace jfrview
