// Preloaded into a JVM. Once there is a file called slow, it holds up the next new thread where
// HotSpot asks for its stack. On JDK 8 the thread is listed by then.
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

extern "C" [[gnu::visibility("default")]] int pthread_getattr_np(pthread_t th,
                                                                 pthread_attr_t* attr) noexcept {
  static const auto real =
      reinterpret_cast<decltype(&pthread_getattr_np)>(dlsym(RTLD_NEXT, "pthread_getattr_np"));
  if (unlink("slow") == 0) usleep(50'000);
  return real(th, attr);
}
