// jfrview scrub: a copy of a recording without what must not be shared. docs/scrub.md describes it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "parser/recording/scan.h"
#include "tool/scrub/redactor.h"
#include "tool/scrub/selection.h"

namespace jfrview {

struct ScrubRules {
  SelectionRules selection;
  RedactionRules redaction;
};

struct ScrubReport {
  struct Count {
    uint64_t removed = 0;
    uint64_t read = 0;
  };

  // By event type. Chunks outside the window are not read.
  std::map<std::string, Count> events;
  size_t chunks_left_out = 0;
  // By TYPE.FIELD. A constant counts once in each chunk.
  std::map<std::string, uint64_t> changes;
  // Besides those of the scan.
  Notes notes;
};

// `scan` is prepared. The file appears whole or not at all.
StatusOr<ScrubReport> Scrub(Scan& scan, const ScrubRules& rules, const std::string& path);

// Whole lines. Names from the recording are printable.
std::string Describe(const ScrubReport& report);

}  // namespace jfrview
