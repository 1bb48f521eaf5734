#include "agent/jvm/biased_locks.h"

namespace jfrview {

// The hash code takes the place of the bias.
void ExemptFromBias(const JavaEnv& env, jobject object) {
  jint hash = 0;
  if (object != nullptr) env.jvmti->GetObjectHashCode(object, &hash);
}

void EndBiasOfMapBins(const JavaEnv& env) {
  constexpr int kRevocations = 40;
  for (int i = 0; i < kRevocations; ++i) {
    JavaCalls java(env);
    jobject map = java.New("java/util/concurrent/ConcurrentHashMap", "(I)V", {{.i = 1}});
    const jvalue key{.l = java.NewString("")};
    // The second time, it locks the bin.
    for (int times = 0; times < 2; ++times)
      java.Call(map, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", {key, key});
    java.ForEach(java.ObjectField(map, "table"),
                 [&](JavaCalls& /*one*/, jobject bin) { ExemptFromBias(env, bin); });
  }
}

}  // namespace jfrview
