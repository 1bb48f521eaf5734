// What an export's folder remembers of one JVM, so that later exports agree with earlier ones.
#pragma once

#include <string>

#include "parser/format/chunk_header.h"
#include "tool/host/jvm_identity.h"

namespace jfrview {

// The folder must be locked.
class JvmLedger {
 public:
  JvmLedger(std::string_view folder, const JvmIdentity& jvm);

  // Takes from earlier exports what `jvm` lacks or has only inferred, and keeps the result.
  Status Reconcile(JvmIdentity& jvm) const;

  // OutOfRange if the folder has a copy of the chunk that was cut at another time. Files go by a
  // chunk's start, so the two would double their common events.
  Status Enter(const ChunkHeader& chunk) const;

 private:
  std::string path_;
};

}  // namespace jfrview
