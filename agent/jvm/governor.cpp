#include "agent/jvm/governor.h"

#include <algorithm>

namespace jfrview {
namespace {

constexpr double kPauseShare = 0.005;
constexpr uint64_t kLeastByteBudget = 25'000'000;
constexpr double kOrdinaryShare = 0.9;
// So much can be spent at once, and then so much in each window. Without this pace, a burst would
// leave nothing for ten minutes.
constexpr double kBurstShare = 0.3;
constexpr double kSteadyShare = 0.55;
// An operation may cost this much more than the last of its kind.
constexpr double kMargin = 1.25;

// What is assumed before anything is measured. They are above what docs/safety.md gives.
struct Prior {
  Cost fixed;
  // For each unit of Operation::size.
  Cost each;
};

Prior PriorOf(Operation::Kind kind) {
  switch (kind) {
    case Operation::Kind::kStart:
    case Operation::Kind::kRotation:
      return {{absl::Milliseconds(20), 300'000}, {absl::Microseconds(20), 100}};
    case Operation::Kind::kOldObjects:
      return {{absl::Milliseconds(10), 100'000}, {}};
    case Operation::Kind::kRootSearch:
      return {{absl::Seconds(1), 1'000'000}, {}};
    case Operation::Kind::kDeadlockCheck:
      return {{absl::Milliseconds(5), 10'000}, {absl::Microseconds(10), 0}};
    case Operation::Kind::kThreadSample:
      return {{absl::Milliseconds(5), 0}, {}};
    case Operation::Kind::kThreadDump:
      break;
  }
  return {{absl::Milliseconds(5), 10'000}, {absl::Microseconds(5), 110}};
}

Cost Times(const Cost& cost, double factor) {
  return {cost.pause * factor, static_cast<uint64_t>(static_cast<double>(cost.bytes) * factor)};
}

}  // namespace

Governor::Governor(uint64_t max_size)
    : budget_{kBudgetWindow * kPauseShare, std::max(max_size / 10, kLeastByteBudget)} {}

double Governor::ShareOfBudget(const Cost& cost) const {
  return std::max(absl::FDivDuration(cost.pause, budget_.pause),
                  static_cast<double>(cost.bytes) / static_cast<double>(budget_.bytes));
}

Cost Governor::Estimate(const Operation& operation, absl::Duration now) const {
  const Prior prior = PriorOf(operation.kind);
  const MutexLock lock(mutex_);
  const std::optional<Entry>& last = last_[static_cast<size_t>(operation.kind)];
  // One bad pause must not rule the operation out for ever, only until the budget has made up for
  // it.
  const bool is_known =
      last && (kMargin * ShareOfBudget(last->cost) < kOrdinaryShare ||
               now - last->time < kBudgetWindow * kMargin * ShareOfBudget(last->cost));
  Cost estimate = is_known ? Times(last->cost, kMargin) : prior.fixed;
  const uint64_t growth = operation.size - (is_known ? std::min(operation.size, last->size) : 0);
  return estimate += Times(prior.each, static_cast<double>(growth));
}

absl::Duration Governor::Wait(const Operation& operation, absl::Duration now) const {
  const Cost estimate = Estimate(operation, now);
  const double allowed = operation.is_urgent ? 1 : kOrdinaryShare;
  if (ShareOfBudget(estimate) > allowed) return absl::InfiniteDuration();
  const MutexLock lock(mutex_);
  absl::Duration free_at = now;
  Cost sum = estimate;
  for (auto entry = ledger_.rbegin(); entry != ledger_.rend(); ++entry) {
    sum += entry->cost;
    if (ShareOfBudget(sum) <= allowed) continue;
    free_at = std::max(now, entry->time + kBudgetWindow);
    break;
  }
  if (!operation.is_urgent)
    free_at = std::max(free_at, paid_off_at_ - kBudgetWindow * (kBurstShare / kSteadyShare));
  return free_at - now;
}

absl::Duration Governor::SustainablePeriod(const Operation& operation, absl::Duration now) const {
  return 2 * kBudgetWindow * ShareOfBudget(Estimate(operation, now));
}

void Governor::Record(Cost cost, absl::Duration now) {
  while (!ledger_.empty() && now - ledger_.front().time >= kBudgetWindow) ledger_.pop_front();
  // Requests can come by the thousand.
  if (ledger_.empty() || absl::ToInt64Seconds(ledger_.back().time) != absl::ToInt64Seconds(now))
    ledger_.emplace_back();
  ledger_.back().time = now;
  ledger_.back().cost += cost;
  total_ += cost;
  paid_off_at_ = std::max(paid_off_at_, now) +
                 kBudgetWindow * std::min(ShareOfBudget(cost) / kSteadyShare, 1.0);
}

void Governor::Charge(const Operation& operation, Cost cost, absl::Duration now) {
  const MutexLock lock(mutex_);
  const absl::Duration paid_off_at = paid_off_at_;
  Record(cost, now);
  std::optional<Entry>& last = last_[static_cast<size_t>(operation.kind)];
  // After a first start on a crowded machine, the pace would leave minutes without data.
  if (operation.kind == Operation::Kind::kStart && !last) paid_off_at_ = paid_off_at;
  last = Entry{now, cost, operation.size};
}

void Governor::ChargeBytes(Operation::Kind kind, uint64_t bytes, absl::Duration now) {
  const MutexLock lock(mutex_);
  Record({.bytes = bytes}, now);
  if (std::optional<Entry>& last = last_[static_cast<size_t>(kind)]) last->cost.bytes += bytes;
}

Spending Governor::Spent(absl::Duration now) const {
  const MutexLock lock(mutex_);
  Spending spending{.budget = budget_, .total = total_};
  for (const Entry& entry : ledger_) {
    if (now - entry.time < kBudgetWindow) spending.recent += entry.cost;
  }
  return spending;
}

}  // namespace jfrview
