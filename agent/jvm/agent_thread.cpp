#include "agent/jvm/agent_thread.h"

#include <pthread.h>

#include "agent/runtime/threads.h"

namespace jfrview {
namespace {

struct AgentThread {
  const char* os_name;
  std::function<void()> body;
};

void JNICALL RunAsAgentThread(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, void* argument) {
  const std::unique_ptr<AgentThread> thread(static_cast<AgentThread*>(argument));
  pthread_setname_np(pthread_self(), thread->os_name);
  SetThisThreadAccount({MemoryAccount::kAgent, true});
  Guarded(thread->body);
}

}  // namespace

Status StartAgentThread(const JavaEnv& env, const char* name, const char* os_name,
                        std::function<void()> body) {
  JavaCalls java(env);
  jint count = 0;
  jthreadGroup* groups = nullptr;
  env.jvmti->GetTopThreadGroups(&count, &groups);
  const JvmtiMemory owner(static_cast<void*>(groups), {env.jvmti});
  jobject thread = java.New("java/lang/Thread", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                            {{.l = count > 0 ? groups[0] : nullptr}, {.l = java.NewString(name)}});
  // The threads that JFR starts would inherit the application's.
  java.Call(thread, "setContextClassLoader", "(Ljava/lang/ClassLoader;)V", {{.l = nullptr}});
  RETURN_IF_ERROR(java.status());
  auto launch = std::make_unique<AgentThread>(AgentThread{os_name, std::move(body)});
  if (env.jvmti->RunAgentThread(thread, RunAsAgentThread, launch.get(),
                                JVMTI_THREAD_NORM_PRIORITY) != JVMTI_ERROR_NONE)
    return absl::UnavailableError("the JVM could not start the agent's thread");
  std::ignore = launch.release();
  return OkStatus();
}

JNIEnv* JniOfThisThread(JavaVM* vm) {
  JNIEnv* jni = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_1_8);
  return jni;
}

}  // namespace jfrview
