// Prometheus's text format. docs/prometheus.md lists the metrics.
#pragma once

#include <span>
#include <string>

#include "tool/host/checker.h"

namespace jfrview {

// Of checkups with the recent figures.
std::string RenderMetrics(std::span<const Checkup> checkups);

// Those that make a checkup for RenderMetrics. A scrape must not pause a JVM that is well.
CheckOptions OptionsForMetrics(Request request);

}  // namespace jfrview
