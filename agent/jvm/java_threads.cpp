#include "agent/jvm/java_threads.h"

#include <sys/stat.h>

#include <algorithm>
#include <span>

#include <absl/strings/str_cat.h>

namespace jfrview {
namespace {

std::string TextOfGetter(JavaCalls& java, jobject object, const char* name) {
  return java.ToString(java.CallGetter(object, name));
}

// Asking the platform MBeanServer for it would start java.util.logging, before an application
// server has put its own LogManager in place.
jobject ThreadBean(JavaCalls& java) {
  // It loads the native library.
  java.Class("java/lang/management/ManagementFactory");
  return java
      .CallStatic(java.Class("sun/management/ManagementFactoryHelper"), "getThreadMXBean",
                  "()Ljava/lang/management/ThreadMXBean;")
      .l;
}

}  // namespace

std::vector<jthread> AllThreads(const JavaEnv& env, int references_each) {
  // HotSpot's limit for this promise.
  constexpr int kMostLocalReferences = 65'536;
  jint count = 0;
  jthread* threads = nullptr;
  if (env.jvmti->GetAllThreads(&count, &threads) != JVMTI_ERROR_NONE) return {};
  const JvmtiMemory owner(static_cast<void*>(threads), {env.jvmti});
  // Or -Xcheck:jni would warn of so many.
  if (env.jni->EnsureLocalCapacity(
          std::min(count * references_each + 2048, kMostLocalReferences)) != JNI_OK)
    env.jni->ExceptionClear();
  return {threads, threads + count};
}

uint64_t CountThreads() {
  struct stat info{};
  // Its links are those of any directory, and one for each thread.
  return stat("/proc/self/task", &info) == 0 ? std::max<uint64_t>(info.st_nlink, 2) - 2 : 0;
}

uint64_t EstimateFrames(const JavaEnv& env) {
  constexpr size_t kSampled = 64;
  // HotSpot's default for MaxJavaStackTraceDepth.
  constexpr jint kDeepest = 1024;
  // The lines that head a thread's stack are as long as this many frames.
  constexpr uint64_t kHeading = 3;
  const JavaCalls java(env);
  const std::vector<jthread> all = AllThreads(env);
  std::vector<jthread> sample(std::min(all.size(), kSampled));
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = all[i * all.size() / sample.size()];
  jvmtiStackInfo* stacks = nullptr;
  if (sample.empty() ||
      env.jvmti->GetThreadListStackTraces(static_cast<jint>(sample.size()), sample.data(), kDeepest,
                                          &stacks) != JVMTI_ERROR_NONE)
    return CountThreads() * kDeepest;
  const JvmtiMemory owner(stacks, {env.jvmti});
  uint64_t frames = 0;
  for (const jvmtiStackInfo& stack : std::span(stacks, sample.size()))
    frames += stack.frame_count + kHeading;
  return frames * all.size() / sample.size();
}

StatusOr<std::vector<jlong>> ThreadsWaitingForLocks(const JavaEnv& env) {
  JavaCalls java(env);
  JNIEnv* jni = env.jni;
  jclass thread_class = java.Class("java/lang/Thread");
  jclass ownable = java.Class("java/util/concurrent/locks/AbstractOwnableSynchronizer");
  jfieldID blocker_field = java.FieldOf(thread_class, "parkBlocker");
  jfieldID id_field = java.status().ok() ? jni->GetFieldID(thread_class, "tid", "J") : nullptr;
  if (!java.Check()) return java.status();
  std::vector<jlong> ids;
  for (jthread thread : AllThreads(env)) {
    jobject blocker = jni->GetObjectField(thread, blocker_field);
    jint state = 0;
    // A parked thread is known by its blocker, which spares a search of all threads for its state.
    if (blocker == nullptr) env.jvmti->GetThreadState(thread, &state);
    if (blocker != nullptr ? jni->IsInstanceOf(blocker, ownable) != JNI_FALSE
                           : (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0)
      ids.push_back(jni->GetLongField(thread, id_field));
    jni->DeleteLocalRef(blocker);
  }
  std::ranges::sort(ids);
  return ids;
}

StatusOr<std::string> DescribeDeadlock(const JavaEnv& env) {
  constexpr jsize kMostThreads = 12;
  constexpr jint kMostFrames = 48;
  JavaCalls java(env);
  jobject bean = ThreadBean(java);
  auto* found = static_cast<jlongArray>(java.Call(bean, "findDeadlockedThreads", "()[J").l);
  RETURN_IF_ERROR(java.status());
  if (found == nullptr) return "";
  const jsize count = env.jni->GetArrayLength(found);
  const jvalue first = java.CallStatic(java.Class("java/util/Arrays"), "copyOf", "([JI)[J",
                                       {{.l = found}, {.i = std::min(count, kMostThreads)}});
  std::string waits;
  std::string stacks;
  java.ForEach(java.Call(bean, "getThreadInfo", "([JI)[Ljava/lang/management/ThreadInfo;",
                         {first, {.i = kMostFrames}})
                   .l,
               [&](JavaCalls& one, jobject info) {
                 // A wait with a timeout may have ended since.
                 const std::string lock =
                     info != nullptr ? TextOfGetter(one, info, "getLockName") : "";
                 if (lock.empty()) return;
                 const std::string name = TextOfGetter(one, info, "getThreadName");
                 waits += fmt::format(
                     "\"{}\":\n  waiting for a lock (a {}),\n  which is held by \"{}\"\n", name,
                     lock.substr(0, lock.rfind('@')), TextOfGetter(one, info, "getLockOwnerName"));
                 stacks += fmt::format("\"{}\":\n", name);
                 one.ForEach(one.Call(info, "getStackTrace", "()[Ljava/lang/StackTraceElement;").l,
                             [&](JavaCalls& inner, jobject frame) {
                               const std::string file = TextOfGetter(inner, frame, "getFileName");
                               const jint line = inner.Call(frame, "getLineNumber", "()I").i;
                               stacks += fmt::format("\tat {}.{}({}{})\n",
                                                     TextOfGetter(inner, frame, "getClassName"),
                                                     TextOfGetter(inner, frame, "getMethodName"),
                                                     file.empty() ? "Unknown Source" : file,
                                                     line > 0 ? absl::StrCat(":", line) : "");
                             });
               });
  RETURN_IF_ERROR(java.status());
  if (waits.empty()) return "";
  if (count > kMostThreads) waits += fmt::format("{} more are left out.\n", count - kMostThreads);
  return fmt::format("Found one Java-level deadlock:\n{}\nJava stack information:\n{}", waits,
                     stacks);
}

}  // namespace jfrview
