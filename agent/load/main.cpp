// What only the shared library has: its entry points, its own operator new, and two of glibc's
// names.
#include <sys/auxv.h>

#include <ctime>
#include <new>

#include <jvmti.h>

#include "agent/load/agent.h"
#include "agent/runtime/private_heap.h"
#include "agent/runtime/threads.h"

namespace {

bool Load(JavaVM* vm, const char* options, bool late) {
  bool loaded = false;
  jfrview::Guarded(
      [&] { loaded = jfrview::LoadAgent(vm, options != nullptr ? options : "", late); });
  return loaded;
}

}  // namespace

// GCC's libraries call these by names that musl lacks.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" size_t __strftime_l(char* text, size_t size, const char* format, const tm* time,
                               locale_t locale) {
  return strftime_l(text, size, format, time, locale);
}
extern "C" unsigned long __getauxval(unsigned long type) { return getauxval(type); }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

// Any other result would keep the application from starting.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  Load(vm, options, false);
  return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  return Load(vm, options, true) ? JNI_OK : JNI_ERR;
}

// For another copy of this library, of any version.
extern "C" JNIEXPORT bool Agent_JfrviewIsLoaded() { return jfrview::IsAgentLoaded(); }

// exports.map keeps these from replacing anybody else's.
void* operator new(size_t size) {
  void* block = jfrview::agent_heap.Allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { jfrview::agent_heap.Free(block); }

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
