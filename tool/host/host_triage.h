// `triage all`: the findings of several JVMs, worst first.
#pragma once

#include <span>
#include <string>

#include "tool/host/checker.h"

namespace jfrview {

struct HostTriage {
  // Empty if the usual triage is to answer: when no word picks JVMs, or when a name picks only one
  // and the answer is for a person.
  static StatusOr<std::optional<HostTriage>> Of(std::span<const std::string> words,
                                                const CheckOptions& options);

  // In the request's format. Only JSON holds the notes.
  StatusOr<std::string> Render(const Request& request) const;

  std::vector<Checkup> checkups;
  Notes notes;
};

}  // namespace jfrview
