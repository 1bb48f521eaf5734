#include "views/result/observation.h"

#include <cmath>

namespace jfrview {

// Events are taken to come at random, at one rate on both sides. Where they have weights, such as
// bytes, those are taken to vary by as much as their mean.
bool IsWithinNoise(const Observation& before, const Observation& after) {
  // Not the usual two, since a table holds the largest of thousands of differences.
  constexpr double kDeviations = 3;
  const double events = before.events + after.events;
  const double amount = std::abs(before.amount) + std::abs(after.amount);
  if (events == 0 || amount == 0) return true;
  const double weight = amount / events;
  const double mean_square = weight * weight * (amount == events ? 1 : 2);
  const double variance = mean_square * events / (before.seconds * after.seconds);
  const double change = after.amount / after.seconds - before.amount / before.seconds;
  return std::abs(change) <= kDeviations * std::sqrt(variance);
}

}  // namespace jfrview
