// Preloaded into a JVM, it holds up each new thread where HotSpot asks for its stack. On JDK 8 the
// thread is listed by then.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

extern "C" [[gnu::visibility("default")]] int pthread_getattr_np(pthread_t th,
                                                                 pthread_attr_t* attr) noexcept {
  static const auto real =
      reinterpret_cast<decltype(&pthread_getattr_np)>(dlsym(RTLD_NEXT, "pthread_getattr_np"));
  if (access("slow", F_OK) == 0) sleep(1);  // NOLINT(concurrency-mt-unsafe): it is on Linux.
  return real(th, attr);
}
