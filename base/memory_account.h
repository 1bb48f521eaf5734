// Whom the memory that a thread allocates is charged to. The agent's heap counts each account
// apart, so that one owner's growth never uses up the limit of another.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jfrview {

enum class MemoryAccount : uint8_t {
  // All that has no account of its own.
  kAgent,
  // The request that runs, and the cache that requests leave.
  kEngine,
  // The search for incidents, and the history.
  kWatcher,
};

inline constexpr size_t kMemoryAccounts = 3;

struct ThreadAccount {
  MemoryAccount account = MemoryAccount::kAgent;
  // The thread has it from the one that started it.
  bool is_inherited = false;
};

// False if the process has used up its thread-specific keys. All threads are then kAgent.
bool CanKeepAccounts();

// Neither allocates in a way that could end the process.
ThreadAccount ThisThreadAccount();
void SetThisThreadAccount(ThreadAccount account);

}  // namespace jfrview
