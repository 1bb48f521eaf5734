#include "agent/sampler/virtual_threads.h"

#include <absl/functional/function_ref.h>

#include "agent/jvm/java_fields.h"

namespace jfrview {
namespace {

jclass GlobalBootClass(const JavaEnv& env, const char* name) {
  jclass type = BootClass(env, name);
  env.jni->ExceptionClear();
  return static_cast<jclass>(env.jni->NewGlobalRef(type));
}

}  // namespace

// Keeps every `stride`th thread, and doubles the stride whenever that would be too many.
class VirtualThreads::Stratum {
 public:
  Stratum(JNIEnv* jni, size_t most) : jni_(jni), most_(most) {}

  // Takes over the reference.
  void Offer(jthread thread, int64_t id) {
    // Ids follow patterns, such as a helper for each request.
    const auto draw = static_cast<uint32_t>(static_cast<uint64_t>(id) * 0x9E3779B97F4A7C15 >> 32);
    kept_.emplace_back(thread, draw);
    if (!IsKept(kept_.back())) kept_.pop_back();
    if (kept_.size() <= most_) return;
    stride_ *= 2;
    std::erase_if(kept_, [this](const auto& one) { return !IsKept(one); });
  }

  void AddTo(VirtualThreads::Sample& sample) const {
    for (const auto& [thread, draw] : kept_) sample.members.push_back({thread, stride_});
  }

 private:
  bool IsKept(const std::pair<jthread, uint32_t>& one) const {
    if (one.second <= UINT32_MAX / stride_) return true;
    jni_->DeleteLocalRef(one.first);
    return false;
  }

  JNIEnv* jni_;
  size_t most_;
  int stride_ = 1;
  std::vector<std::pair<jthread, uint32_t>> kept_;
};

// A thread is in the root's set, in that of a registered executor, or in that of a structured task
// scope, which only its owner refers to.
class VirtualThreads::Search {
 public:
  explicit Search(const VirtualThreads& owner)
      : owner_(owner),
        env_(owner.env_),
        jni_(env_.jni),
        scopes_(FindObjectField(env_, owner.virtual_thread_, "headStackableScopes")),
        waiting_(jni_, 300),
        others_(jni_, 700) {}

  Sample Run(const std::vector<jthread>& platform_threads) {
    jobject root = ReadStaticField(env_, owner_.containers_, "ROOT_CONTAINER");
    if (root != nullptr)
      AddThreads(ReadStaticField(env_, jni_->GetObjectClass(root), "VTHREADS"), 0);
    ForEachKey(ReadStaticField(env_, owner_.containers_, "CONTAINER_REGISTRY"), [&](jobject weak) {
      jobject container = Follow(weak, "referent");
      jobject threads = ReadField(env_, container, "threads");
      AddThreads(threads != nullptr ? threads : ReadField(env_, container, "virtualThreads"), 0);
      jni_->DeleteLocalRef(container);
    });
    for (jthread thread : platform_threads) AddScopesOf(thread, 0);
    waiting_.AddTo(sample_);
    others_.AddTo(sample_);
    return std::move(sample_);
  }

 private:
  // The sets change meanwhile, so nothing else bounds the walk.
  static constexpr int64_t kMostVisits = 4'000'000;
  static constexpr int kDeepestScope = 16;

  // Both let go of their argument.
  jobject Follow(jobject object, std::string_view field) const {
    jobject next = ReadField(env_, object, field);
    jni_->DeleteLocalRef(object);
    return next;
  }
  jobject Follow(jobject object, jfieldID field) const {
    jobject next = field != nullptr ? jni_->GetObjectField(object, field) : nullptr;
    jni_->DeleteLocalRef(object);
    return next;
  }

  // For a key set of a ConcurrentHashMap. `visit` takes over each reference, and this that of
  // `set`.
  void ForEachKey(jobject set, absl::FunctionRef<void(jobject)> visit) {
    auto* table = static_cast<jobjectArray>(Follow(Follow(set, "map"), "table"));
    const jsize length = table != nullptr ? jni_->GetArrayLength(table) : 0;
    for (jsize bin = 0; bin < length && visits_ < kMostVisits; ++bin) {
      jobject node = jni_->GetObjectArrayElement(table, bin);
      if (node != nullptr && key_ == nullptr) {
        key_ = FindObjectField(env_, jni_->GetObjectClass(node), "key");
        next_ = FindObjectField(env_, jni_->GetObjectClass(node), "next");
      }
      while (node != nullptr && key_ != nullptr && ++visits_ < kMostVisits) {
        jobject key = jni_->GetObjectField(node, key_);
        if (key != nullptr) visit(key);
        // A bin that is a tree has its list there.
        node = key != nullptr ? Follow(node, next_) : Follow(node, "first");
      }
    }
    jni_->DeleteLocalRef(table);
  }

  void AddThreads(jobject set, int depth) {
    ForEachKey(set, [&](jthread thread) {
      if (!owner_.IsVirtual(thread)) return jni_->DeleteLocalRef(thread);
      AddScopesOf(thread, depth + 1);
      ++sample_.total;
      jobject lock = owner_.fields_.OwnableBlocker(jni_, thread);
      (lock != nullptr ? waiting_ : others_)
          .Offer(thread, jni_->GetLongField(thread, owner_.fields_.id));
      jni_->DeleteLocalRef(lock);
    });
  }

  void AddScopesOf(jthread thread, int depth) {
    jobject scope = scopes_ != nullptr ? jni_->GetObjectField(thread, scopes_) : nullptr;
    for (; scope != nullptr && depth < kDeepestScope; ++depth) {
      AddThreads(Follow(ReadField(env_, scope, "flock"), "threads"), depth);
      scope = Follow(scope, "previous");
    }
    jni_->DeleteLocalRef(scope);
  }

  const VirtualThreads& owner_;
  const JavaEnv env_;
  JNIEnv* jni_;
  jfieldID scopes_;
  // Of the map's nodes.
  jfieldID key_ = nullptr;
  jfieldID next_ = nullptr;
  int64_t visits_ = 0;
  Stratum waiting_;
  Stratum others_;
  Sample sample_;
};

VirtualThreads::VirtualThreads(const JavaEnv& env, const ThreadFields& fields)
    : env_(env), fields_(fields) {
  if (env.version < 21) return;
  const JavaCalls java(env);
  virtual_thread_ = GlobalBootClass(env, "java/lang/VirtualThread");
  containers_ = GlobalBootClass(env, "jdk/internal/vm/ThreadContainers");
}

bool VirtualThreads::AreInUse() {
  if (!are_in_use_ && IsInitialized(env_, virtual_thread_) && IsInitialized(env_, containers_)) {
    continuation_ = FindObjectField(env_, env_.jni->GetSuperclass(virtual_thread_), "cont");
    are_in_use_ = true;
  }
  return are_in_use_;
}

bool VirtualThreads::IsVirtual(jthread thread) const {
  return are_in_use_ && env_.jni->IsInstanceOf(thread, virtual_thread_) != JNI_FALSE;
}

jthread VirtualThreads::CarriedBy(jthread carrier) {
  if (continuation_ == nullptr) return nullptr;
  jobject task = ReadField(env_, env_.jni->GetObjectField(carrier, continuation_), "target");
  // What runs a virtual thread is an inner class, or in early releases a lambda.
  jobject thread = ReadField(env_, task, "val$vthread");
  if (thread == nullptr) thread = ReadField(env_, task, "arg$1");
  return thread != nullptr && IsVirtual(thread) ? thread : nullptr;
}

VirtualThreads::Sample VirtualThreads::Draw(const std::vector<jthread>& platform_threads) {
  return AreInUse() ? Search(*this).Run(platform_threads) : Sample();
}

}  // namespace jfrview
