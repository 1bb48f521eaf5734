// Each kind of sample, and the events in which each writer records it. SQL reads a kind as in
// `FROM CPU_SAMPLES()`, and gets the events of one sampler, since two would count things twice.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

struct Sampler {
  std::vector<std::string> EventTypes() const;
  // Those of which the recording must have an event.
  std::vector<std::string> NeededTypes() const;

  // The three parts of SELECT `columns` FROM `events` WHERE `filter`. The events' own fields can be
  // read besides the columns.
  std::string_view events;
  std::string_view columns;
  std::string_view filter;
  // In place of `events`, for NeededTypes.
  std::string_view needs;
  // A query over whole chunks, which must give a row. LOOKUP(key, ...) in the parts above gives
  // the last column of the row that starts with those keys.
  std::string_view condition;
  // For the reader.
  std::string_view remark;
  // Why it lacks some of the events, if it always does.
  std::string_view shortfall;
  // A query for their true number, and whether that is known only for whole chunks.
  std::string_view total;
  bool has_total_by_chunk = false;
  // LOOKUP(endTime, weight) gives the bytes of a sample that are older than the recording.
  bool carries_history = false;
  // It measures something else, from which this kind can be estimated.
  bool is_stand_in = false;
};

struct SampleTable {
  // Of all its samplers.
  std::vector<std::string> EventTypes() const;

  // In capitals.
  std::string_view name;
  // The best first.
  std::span<const Sampler> samplers;
  // A column that must be true.
  std::string_view filter;
  // Its rows are a random few of what happened, and not all that passed a threshold.
  bool is_statistical = false;
  // The value of the option `type` that shows it, if there is one.
  std::string_view flame_type;
};

std::span<const SampleTable> SampleTables();

}  // namespace jfrview
