// The JVM calls a thread runnable while it waits for another one to initialise a class. Only the
// instruction at which it stands tells.
#pragma once

#include <string>

#include "agent/jvm/java_calls.h"

namespace jfrview {

// The class that the frame's instruction needs initialised, as the JVM spells it. Empty for any
// other instruction. The frame is fresh from the JVM.
std::string ClassNeededAt(const JavaEnv& env, const jvmtiFrameInfo& frame);

}  // namespace jfrview
