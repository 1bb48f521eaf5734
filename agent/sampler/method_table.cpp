#include "agent/sampler/method_table.h"

#include <algorithm>

#include <absl/hash/hash.h>

#include "agent/jvm/java_fields.h"
#include "base/text.h"

namespace jfrview {
namespace {

int LineAt(const JavaMethod& method, int index) {
  const auto next = std::ranges::upper_bound(method.lines, index, {}, &std::pair<int, int>::first);
  return next == method.lines.begin() ? -1 : next[-1].second;
}

}  // namespace

JavaMethod MethodTable::Describe(jmethodID id) const {
  jvmtiEnv* jvmti = env_.jvmti;
  JavaMethod method{"[unloaded]", "unknown", "()V"};
  jclass type = nullptr;
  // The reference keeps the class loaded during the other calls.
  if (id != nullptr && jvmti->GetMethodDeclaringClass(id, &type) == JVMTI_ERROR_NONE) {
    char* name = nullptr;
    char* descriptor = nullptr;
    method.class_name = NameOfClass(env_, type);
    if (jvmti->GetMethodName(id, &name, &descriptor, nullptr) == JVMTI_ERROR_NONE) {
      const JvmtiMemory owners[] = {{name, {jvmti}}, {descriptor, {jvmti}}};
      method.name = RepairUtf8(name);
      method.descriptor = RepairUtf8(descriptor);
    }
    jvmti->GetMethodModifiers(id, &method.modifiers);
    jint count = 0;
    if (jvmtiLineNumberEntry* lines = nullptr;
        jvmti->GetLineNumberTable(id, &count, &lines) == JVMTI_ERROR_NONE) {
      const JvmtiMemory owner(lines, {jvmti});
      for (const jvmtiLineNumberEntry& line : std::span(lines, count))
        method.lines.emplace_back(line.start_location, line.line_number);
      std::ranges::sort(method.lines);
    }
    on_class_(type, method.class_name);
    env_.jni->DeleteLocalRef(type);
  }
  method.hash = absl::HashOf(method.class_name, method.name, method.descriptor);
  return method;
}

std::shared_ptr<const JavaStack> MethodTable::Resolve(std::span<const jvmtiFrameInfo> frames,
                                                      bool is_truncated) {
  JavaStack stack{.is_truncated = is_truncated};
  stack.frames.reserve(frames.size());
  for (const auto& [id, location] : frames) {
    const JavaMethod*& method = by_id_[id];
    if (method == nullptr)
      method = methods_.emplace_back(std::make_unique<JavaMethod>(Describe(id))).get();
    const auto index = static_cast<int>(std::max<jlocation>(location, 0));
    stack.frames.push_back({method, index, LineAt(*method, index)});
    stack.hash = absl::HashOf(stack.hash, method->hash, index);
  }
  std::shared_ptr<const JavaStack>& shared = stacks_of_round_[stack.hash];
  if (shared == nullptr) shared = std::make_shared<const JavaStack>(std::move(stack));
  return shared;
}

void MethodTable::KeepOnly(const absl::flat_hash_set<const JavaStack*>& stacks) {
  absl::flat_hash_set<const JavaMethod*> used;
  for (const JavaStack* stack : stacks) {
    for (const JavaStack::Frame& frame : stack->frames) used.insert(frame.method);
  }
  by_id_ = {};
  stacks_of_round_ = {};
  std::erase_if(methods_, [&](const auto& method) { return !used.contains(method.get()); });
}

}  // namespace jfrview
