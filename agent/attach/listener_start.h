// Getting HotSpot's attach listener to the router. HotSpot starts the listener only when a client
// signals it, and a stuck JVM never serves that signal, so the agent does it early.
#pragma once

#include <jni.h>
#include <jvmti.h>

#include "agent/attach/router.h"

namespace jfrview {

// At start-up. Signals only if that is sure to start the listener, rather than print a thread dump
// or end the process. Waits a few milliseconds at most. Logs if jcmd will not work.
void StartAttachListener(JavaVM* vm, JNIEnv* jni, jvmtiEnv* jvmti, const Router& router);

// After a late load. Unless the load itself came through the listener, that is waiting in the real
// accept, and one empty connection brings it round.
void RecallAttachListener(const Router& router);

}  // namespace jfrview
