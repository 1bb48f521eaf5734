// What the reader must know when the agent's thread samples are missing.
#pragma once

#include "base/note.h"

namespace jfrview {

inline Note NoThreadDataNote() {
  return {NoteCode::kNoEventType,
          "The window has no thread samples of the agent, no thread dump and no wall-clock "
          "samples. For a "
          "running JVM, load the agent with 'jfrview attach PID', or read a dump: jcmd PID "
          "Thread.print -l | "
          "jfrview view threads -"};
}

inline Note JvmSamplesNote(bool has_ended_waits) {
  return {NoteCode::kUndercounted, has_ended_waits
                                       ? "Without the agent's thread samples, this is an estimate "
                                         "from the JVM's samples and from the waits "
                                         "that it recorded. A wait for a lock, pool or future is "
                                         "missing if it was short or has not ended."
                                       : "Without the agent's thread samples or a recent thread "
                                         "dump, this has only the threads that the "
                                         "JVM sampled in the last seconds. Those that wait for a "
                                         "lock, pool or future are missing."};
}

}  // namespace jfrview
