#pragma once

#include <memory>

#include <jvmti.h>

#include "agent/disk/disk_guard.h"
#include "agent/jvm/governor.h"
#include "agent/recorder/recorder.h"

namespace jfrview {

// For the calling thread, which is one of the JVM. The recorder borrows the last four arguments.
StatusOr<std::unique_ptr<Recorder>> MakeJavaRecorder(JavaVM* vm, jvmtiEnv* jvmti, int java_version,
                                                     const AgentOptions& options, Keeper& keeper,
                                                     DiskGuard& disk, Governor& governor);

}  // namespace jfrview
