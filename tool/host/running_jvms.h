// The running JVMs as `list` shows them. It asks nothing of any of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tool/host/checker.h"

namespace jfrview {

struct RunningJvms {
  // `checker` is for no contact.
  static RunningJvms Find(const Checker& checker);

  Sheet ToSheet() const;
  // As OverviewLines gives them.
  StatusOr<std::vector<std::string>> Lines(int width) const;
  Notes notes() const;

  // Both are by pid.
  std::vector<RunningJvm> jvms;
  std::vector<Checkup> checkups;
};

// The span, the age and the size of the data.
std::vector<Column> RepositoryColumns();
std::vector<Value> RepositoryValues(const Repository& repository);

}  // namespace jfrview
