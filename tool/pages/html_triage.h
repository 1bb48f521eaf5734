#pragma once

#include <span>
#include <string>

#include <absl/time/time.h>

#include "tool/pages/time_charts.h"
#include "views/result/profile.h"
#include "views/result/triage.h"

namespace jfrview {

// What a finding can link to.
struct FindingTargets {
  const TimeAxis& axis;
  std::span<const DrawnChart> charts;
  std::span<const Profile> profiles;
};

// `before` is empty unless the report is a comparison.
std::string RenderHtmlVitalSigns(const Sheet& signs, const Sheet& before);

// They are numbered from 1, as the charts refer to them, and take about `room` bytes at most.
std::string RenderHtmlFindings(const Triage& triage, const FindingTargets& targets, size_t room,
                               const absl::TimeZone& zone);

}  // namespace jfrview
