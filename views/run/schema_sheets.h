// The answers about the event types themselves: `types`, SHOW EVENTS and SHOW FIELDS.
#pragma once

#include "query/sql/syntax.h"
#include "views/result/sheet.h"
#include "views/run/run_views.h"

namespace jfrview {

// Each event type with its label and the number of its events in the window.
StatusOr<Sheet> ListEventTypes(const RunContext& context);

// The fields of the type that a SHOW FIELDS names.
StatusOr<Sheet> ListFields(const Select& show, const Schema& schema);

}  // namespace jfrview
