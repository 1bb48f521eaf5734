// Why a view has no events: the recording lacks the type, it is switched off, or nothing happened.
#pragma once

#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>

#include "base/note.h"
#include "parser/format/time_range.h"
#include "parser/recording/source.h"
#include "query/decode/schema.h"
#include "query/values/table.h"
#include "views/catalog/view_file.h"

namespace jfrview {

class EventSettings {
 public:
  // Gives the table for the constructor.
  static constexpr std::string_view kQuery =
      "SELECT id.name AS type, name, LAST(value) AS value, "
      "LAST(value) FILTER (WHERE value NOT IN ('', 'off')), "
      "MIN(endTime) FILTER (WHERE value = 'true'), MIN(endTime) FILTER (WHERE value = 'false'), "
      "MAX(endTime) FILTER (WHERE value = 'false') FROM jdk.ActiveSetting "
      "WHERE name IN ('enabled', 'threshold', 'throttle', 'stackTrace', 'period') GROUP BY type, "
      "name";

  using Settings = std::vector<std::pair<std::string, std::string>>;

  // Borrows the last two.
  EventSettings(const Table& settings, const Schema& schema, const Source& source);

  // What a recording with no other settings needs to record the type, or more of it if it is on.
  Settings ToSwitchOn(const std::string& type) const;

  // For a view in which no recipe gave rows.
  Note ExplainEmpty(const View& view) const;
  // One for each event type of a query that is switched off, and so cannot contribute.
  Notes SwitchedOff(const Select& query) const;
  // As in "100/s of jdk.SocketRead", for the event types of a query that were throttled at any
  // time.
  std::string Throttles(const Select& query) const;
  // The event types of a query that were switched on for only a part of `span`.
  std::vector<std::string> PartlyOn(const Select& query, TimeSpan span) const;
  // Half a sentence; empty if one of these event types is recorded. `seen` has the names of those
  // that have events.
  std::string WhyNotRecorded(std::span<const std::string> types, const Table& seen) const;

 private:
  std::vector<std::string> PresentTypes(const Select& query) const;
  std::string Setting(const std::string& type, std::string_view name) const;
  std::string CommandOfJdk(const std::vector<std::string>& types) const;
  Note SwitchedOffNote(const std::vector<std::string>& types) const;

  const Schema& schema_;
  const Source& source_;
  absl::flat_hash_map<std::string, std::string> values_;
  absl::flat_hash_map<std::string, std::string> throttles_;
  // For the types that were both on and off: when each was first recorded, and when off was last.
  struct Switching {
    int64_t first_on;
    int64_t first_off;
    int64_t last_off;
  };
  absl::flat_hash_map<std::string, Switching> switched_;
};

}  // namespace jfrview
