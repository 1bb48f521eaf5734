#pragma once

#include <memory>

#include <jvmti.h>

#include "agent/disk/disk_guard.h"
#include "agent/jvm/governor.h"
#include "agent/recorder/recorder.h"

namespace jfrview {

// Attaches the calling thread to the JVM as a daemon, for as long as the recorder lives. That
// borrows the last three arguments.
StatusOr<std::unique_ptr<Recorder>> AttachJavaRecorder(JavaVM* vm, jvmtiEnv* jvmti,
                                                       int java_version,
                                                       const AgentOptions& options, Keeper& keeper,
                                                       DiskGuard& disk, Governor& governor);

}  // namespace jfrview
