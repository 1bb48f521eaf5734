#pragma once

namespace jfrview {

// An amount, and the number of events that make it up.
struct Observation {
  void Add(const Observation& more) {
    amount += more.amount;
    events += more.events;
  }

  double amount = 0;
  double events = 0;
  double seconds = 1;
};

// Whether chance alone could well give so large a difference between the two rates.
bool IsWithinNoise(const Observation& before, const Observation& after);

}  // namespace jfrview
