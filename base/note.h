#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace jfrview {

// Something that the reader of an answer must know to trust it.
struct Note {
  // Stable, for scripts: "damaged", "gap", "maxsize", ...
  std::string code;
  std::string message;

  friend bool operator==(const Note&, const Note&) = default;
};

using Notes = std::vector<Note>;

inline void MakePrintable(Notes& notes) {
  for (Note& note : notes) note.message = Printable(note.message);
}

}  // namespace jfrview
