// The event jfrview.DeadlockCheck. It goes into the recording, and so outlives the JVM as all do.
#pragma once

#include <string>

#include "agent/jvm/java_calls.h"

namespace jfrview {

class DeadlockEvent {
 public:
  explicit DeadlockEvent(const JavaEnv& env) : env_(env) {}

  // Best before a recording starts: JDK 25's jfr knows only the types of the first chunk of 8
  // and 11.
  Status Declare();

  // `result` is empty if there is no deadlock.
  Status Commit(const std::string& result);

 private:
  JavaEnv env_;
  // A global reference, which lasts as long as the JVM.
  jobject factory_ = nullptr;
};

}  // namespace jfrview
