// `JFR.view status`: how the agent itself is.
#pragma once

#include <string>

#include "agent/engine/watch_state.h"
#include "agent/recorder/live_state.h"
#include "agent/sampler/sampler.h"
#include "base/budget.h"
#include "query/cache/result_cache.h"
#include "views/result/answer.h"

namespace jfrview {

// `limits` are those that a request would have now.
StatusOr<Answer> AnswerStatus(const std::string& service, const LiveState& state,
                              const ThreadSampler::State& sampler, const WatchState& watcher,
                              const ResultCache& cache, const Budget::Limits& limits);

}  // namespace jfrview
