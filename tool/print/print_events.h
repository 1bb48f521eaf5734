// `print`: the events of a window, as JDK 25's `jfr print` gives them.
#pragma once

#include "parser/recording/scan.h"
#include "query/decode/event_filter.h"
#include "tool/print/event_printer.h"

namespace jfrview {

// `scan` is prepared.
Status PrintEvents(Scan& scan, const EventFilter& filter, const PrintStyle& style, TextSink sink);

}  // namespace jfrview
