#pragma once

namespace jfrview {

// What a live JVM should do, besides a flush, before its repository is read.
struct Preparation {
  // Some events are written only then.
  bool close_chunk = false;
  bool emit_old_objects = false;
};

}  // namespace jfrview
