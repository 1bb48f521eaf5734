// A request whose names are looked up. Its kind is decided here, once, before any data is opened.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/recording/preparation.h"
#include "query/sql/sql_parser.h"
#include "views/catalog/catalog.h"
#include "views/request/request.h"

namespace jfrview {

// Borrows the catalog.
struct Question {
  enum class Kind : uint8_t {
    kView,
    kAllViews,
    // A name that is no view. Only the data can tell whether it is an event type.
    kEvents,
    kAllEvents,
    kTypes,
    kStatement,
    // Stacks and their weights. In a format for tables, `flame` is an ordinary view.
    kProfile,
    kTriage,
  };

  // A view of the user's own hides a built-in name. Fails if the options do not go with the kind,
  // or if the SQL does not parse.
  static StatusOr<Question> Resolve(Request request, const Catalog& catalog);

  // For the flame graph's other formats. It has all stacks, unless the request has a limit.
  static Question ForProfile(Request request, const Catalog& catalog);

  bool is_collection() const { return kind == Kind::kAllViews || kind == Kind::kAllEvents; }

  // The event types that it reads, as they are written.
  std::vector<std::string> EventTypes() const;

  enum class SampleUse : uint8_t { kNone, kAlso, kOnly };
  // Whether the chunks of thread samples are among those that its window is chosen from.
  SampleUse UseOfSamples() const;
  // Which summaries of a store it names outside of HISTORY(), and whether it names other events.
  struct HistoryUse {
    bool any() const { return has_minutes || has_incidents; }

    bool has_minutes = false;
    bool has_incidents = false;
    bool has_others = false;
  };
  HistoryUse UseOfHistory() const;
  // What an agent must do before the data is read.
  Preparation NeededPreparation() const;

  Kind kind = Kind::kView;
  Request request;
  const Catalog* catalog = nullptr;
  // Those of the catalog that it runs. Triage has the rules, and then the vital signs.
  std::vector<const View*> views;
  std::optional<Statement> statement;
  // For triage: it only drafts the warnings, with no search for their causes.
  bool is_screening = false;
  // For triage: each finding also gets the table that its next command gives.
  bool wants_backing = false;
};

// Whether a rule has HISTORY().
bool ReadsHistory(const View* rule);

// `status` is about the agent and not about a recording, so it is no Question.
bool AsksForStatus(const Request& request, const Catalog& catalog);

// What an agent must do so that there are events of that name, which may be short.
Preparation PreparationForEvent(std::string_view name);

}  // namespace jfrview
