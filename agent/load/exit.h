// The agent's part in the JVM's exit, which it holds up for a second at most.
#pragma once

#include "agent/disk/keeper.h"
#include "agent/jvm/java_calls.h"

namespace jfrview {

// At VMDeath, when the shutdown hooks have run and JFR has closed its last chunk. The exit status
// is not known yet, so `keeper` is settled when the process exits. A crash, a kill and
// ExitOnOutOfMemoryError come to neither, and leave the repository as it is.
void BeginExit(const JavaEnv& env, Keeper& keeper);

}  // namespace jfrview
