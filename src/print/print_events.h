// `print`: the events of a window, as JDK 25's `jfr print` gives them.
#pragma once

#include "parser/scan.h"
#include "print/event_printer.h"
#include "query/event_filter.h"

namespace jfrview {

// `scan` is prepared.
Status PrintEvents(Scan& scan, const EventFilter& filter, const PrintStyle& style, TextSink sink);

}  // namespace jfrview
