// Not a thread_local: in a library that was loaded with dlopen, glibc calls malloc on each thread's
// first use of one, and ends the process if that fails.
#include "base/memory_account.h"

#include <pthread.h>

#include <array>
#include <optional>

namespace jfrview {
namespace {

const std::optional<pthread_key_t>& AccountKey() {
  static const std::optional<pthread_key_t> key = [] {
    pthread_key_t made{};
    return pthread_key_create(&made, nullptr) == 0 ? std::optional(made) : std::nullopt;
  }();
  return key;
}

// A thread's value for the key is the address of one of these, two for each account.
constexpr std::array<char, 2 * kMemoryAccounts> kAccountSlots{};

}  // namespace

bool CanKeepAccounts() { return AccountKey().has_value(); }

ThreadAccount ThisThreadAccount() {
  const std::optional<pthread_key_t>& key = AccountKey();
  const void* slot = key ? pthread_getspecific(*key) : nullptr;
  if (slot == nullptr) return {};
  const ptrdiff_t index = static_cast<const char*>(slot) - kAccountSlots.data();
  return {static_cast<MemoryAccount>(index / 2), index % 2 != 0};
}

void SetThisThreadAccount(ThreadAccount account) {
  const size_t index = 2 * static_cast<size_t>(account.account) + (account.is_inherited ? 1 : 0);
  if (const std::optional<pthread_key_t>& key = AccountKey())
    pthread_setspecific(*key, &kAccountSlots[index]);
}

}  // namespace jfrview
