// What a question gives: values, which no format has touched yet.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include <absl/time/time.h>

#include "views/result/profile.h"
#include "views/result/sheet.h"
#include "views/result/triage.h"

namespace jfrview {

struct Tables {
  // One, unless it is a collection.
  std::vector<Sheet> sheets;
  // Asked for as many, even if there is only one.
  bool is_collection = false;
  std::optional<TimeSpan> span;
  // Those that concern all sheets.
  Notes notes;
};

struct Answer {
  // The span that the data covers; empty if the window has no data.
  std::optional<TimeSpan> span() const;
  // All that its reader must be told, printable.
  Notes AllNotes() const;

  std::variant<Tables, Profile, Triage> content;
  // That of the source.
  absl::TimeZone zone;
  // How long it took to compute, if `verbose` is to show that.
  std::optional<absl::Duration> elapsed;
};

}  // namespace jfrview
