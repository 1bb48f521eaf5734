// Getting a JVM to open its attach socket. That takes SIGQUIT, which kills a process that does not
// expect it, and makes a JVM print a thread dump unless all is just so.
#pragma once

#include "tool/sources/process.h"

namespace jfrview {

// Signals at most once, and only if the socket is sure to be all that comes of it. Otherwise it
// fails with the reason.
Status EnsureAttachSocket(const Process& process);

}  // namespace jfrview
