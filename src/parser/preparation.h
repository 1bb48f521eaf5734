#pragma once

namespace jfrview {

// What a live JVM should do, besides a flush, before its repository is read.
struct Preparation {
  // Some events are written only then.
  bool close_chunk = false;
  bool emit_old_objects = false;
  // Both of those, which also gives a thread dump, unless it was done a short while ago.
  bool inspect = false;
};

}  // namespace jfrview
