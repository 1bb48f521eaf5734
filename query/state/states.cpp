#include "query/state/states.h"

#include "base/lists.h"
#include "query/state/fixed_states.h"
#include "query/state/list_states.h"
#include "query/state/percentile_states.h"

namespace jfrview {

std::unique_ptr<States> States::For(const Aggregate& aggregate) {
  using enum Aggregate::Function;
  if (aggregate.distinct) return std::make_unique<StateColumn<DistinctState>>(aggregate);
  switch (aggregate.function) {
    case kCount:
      return std::make_unique<StateColumn<CountState>>(aggregate);
    case kSum:
    case kAverage:
      return std::make_unique<StateColumn<SumState>>(aggregate);
    case kMin:
    case kMax:
      return std::make_unique<StateColumn<ExtremeState>>(aggregate);
    case kFirst:
      return std::make_unique<StateColumn<ChosenState<false>>>(aggregate);
    case kLast:
      return std::make_unique<StateColumn<ChosenState<true>>>(aggregate);
    case kDifference:
      return std::make_unique<StateColumn<DifferenceState>>(aggregate);
    case kPercentile:
      return MakePercentileStates(aggregate);
    case kDeviation:
      return std::make_unique<StateColumn<DeviationState>>(aggregate);
    case kList:
      return std::make_unique<StateColumn<ListState>>(aggregate);
    case kRise:
    case kRiseStart:
      return std::make_unique<StateColumn<RiseState>>(aggregate);
    case kRunStart:
    case kRunEnd:
      break;
  }
  return std::make_unique<StateColumn<RunState>>(aggregate);
}

bool States::NeedStamps(const Aggregate& aggregate) {
  using enum Aggregate::Function;
  constexpr Aggregate::Function kByTime[] = {kFirst, kLast, kDifference, kList, kRise, kRiseStart};
  return aggregate.distinct || IsIn(kByTime, aggregate.function);
}

}  // namespace jfrview
