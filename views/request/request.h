// One request for a view, and the table of its options, for jcmd and the tool alike.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "base/option_table.h"
#include "query/code/own_code.h"
#include "views/request/time_option.h"

namespace jfrview {

enum class Format : uint8_t { kText, kJson, kCsv, kMarkdown, kCollapsed };

std::string_view NameOf(Format format);

// It has whole stack traces, and no line of notes or other words may be added to it.
inline bool IsForPrograms(Format format) {
  return format == Format::kJson || format == Format::kCsv;
}

inline constexpr std::string_view kFlameView = "flame";
inline constexpr std::array<std::string_view, 7> kProfileTypes = {
    "cpu", "wall", "allocation", "native", "locks", "io", "exceptions"};
inline constexpr std::string_view kTriageView = "triage";
// A form. Its columns are cpu, cpuLimit, heap, heapLimit, pauseShare, allocationRate and threads.
inline constexpr std::string_view kVitalSignsView = "vital-signs";
inline constexpr std::string_view kHeapGrowthView = "heap-growth-by-site";
inline constexpr std::string_view kPreviousWindow = "previous";
inline constexpr std::string_view kDayBefore = "yesterday";
inline constexpr std::string_view kHistoryView = "history";

struct Request {
  bool has_window() const { return max_age || max_size || from || to; }
  bool compares_with_source() const {
    return !compare.empty() && compare != kPreviousWindow && compare != kDayBefore;
  }

  // A view, `types`, or an event type; or else SQL.
  std::string view;
  std::optional<std::string> query;
  Format format = Format::kText;
  // In place of the view's own. Zero is all rows.
  std::optional<int> limit;
  bool show_secrets = false;
  // maxage counts back from the end of the data, even if a JVM lives.
  bool from_end_of_data = false;
  // Zero is no limit.
  std::optional<absl::Duration> max_age;
  std::optional<uint64_t> max_size;
  std::optional<TimeOption> from;
  std::optional<TimeOption> to;
  // In nanoseconds, in place of the step that suits the window.
  std::optional<int64_t> step;
  // Globs. Empty lets all events in.
  std::string thread;
  std::string stack;
  // Unless it is set, own code is inferred.
  std::optional<OwnCode> app;
  // kPreviousWindow, kDayBefore, or in the tool another source. Empty if nothing is compared.
  std::string compare;
  // For the view flame: cpu, unless it is set.
  std::optional<std::string> flame_type;
  // A running JVM is to walk its heap, to find what holds the old objects.
  bool finds_roots = false;
  // Zero leaves the choice to the view.
  int width = 0;
  // In place of `width`, where the view fits it.
  int terminal_width = 0;
  int cell_height = 0;
  std::optional<bool> truncate_beginning;
  bool verbose = false;
  // What shows the text can show any character.
  bool unicode = false;
  // CSV gets a column for the notes that its reader must not miss, since jcmd has only one stream.
  bool notes_in_csv = false;
  // Hands the request to the JDK's own JFR.view.
  bool jdk_engine = false;
  // In the agent: takes from what earlier requests have computed, and adds to it.
  bool uses_cache = true;
  bool clears_cache = false;
  // The user's own views. Never through jcmd, whose clients must not choose what the JVM reads.
  std::string view_file;
};

enum class Frontend : uint8_t { kJcmd, kTool };

std::vector<Option<Request>> RequestOptions(Frontend frontend);

}  // namespace jfrview
