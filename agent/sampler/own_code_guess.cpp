#include "agent/sampler/own_code_guess.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "agent/jvm/debug_tables.h"
#include "agent/jvm/java_fields.h"
#include "base/lists.h"
#include "query/code/known_packages.h"
#include "query/values/java_names.h"

namespace jfrview {
namespace {

constexpr size_t kMostPatterns = 32;
constexpr size_t kMostPackages = 5000;
constexpr std::string_view kInMainJar = "the main jar";

// Empty unless classes at that location are usually the application's.
std::string_view EvidenceOfFolder(std::string_view location) {
  for (const std::string_view folder : {"BOOT-INF/classes", "WEB-INF/classes"}) {
    if (absl::StrContains(location, folder)) return folder;
  }
  return location.ends_with('/') && !location.ends_with("!/") ? "a folder on the class path" : "";
}

}  // namespace

OwnCodeGuess::OwnCodeGuess(const JavaEnv& env, std::optional<OwnCode> given)
    : env_(env), given_(std::move(given)) {
  const JavaCalls java(env);
  launcher_ =
      static_cast<jclass>(env.jni->NewGlobalRef(BootClass(env, "sun/launcher/LauncherHelper")));
}

std::string OwnCodeGuess::LocationOf(jclass type) const {
  // Until JDK 24 the field is hidden, and HotSpot has this function instead.
  static const auto kDomainOf = [this] {
    JavaVM* vm = nullptr;
    env_.jni->GetJavaVM(&vm);
    return reinterpret_cast<jobject (*)(JNIEnv*, jclass)>(JvmSymbol(vm, "JVM_GetProtectionDomain"));
  }();
  const JavaCalls java(env_);
  jobject object =
      kDomainOf != nullptr ? kDomainOf(env_.jni, type) : ReadField(env_, type, "protectionDomain");
  for (const char* field : {"codesource", "location", "file"})
    object = ReadField(env_, object, field);
  return TextOfString(env_.jni, object);
}

void OwnCodeGuess::Add(const std::string& name, std::string_view evidence) {
  const std::string root = PackageRootOf(name);
  if (!root.empty() && evidence_.size() < kMostPatterns) evidence_.emplace(root, evidence);
}

void OwnCodeGuess::FindMainClass() {
  if (launcher_ == nullptr || !IsInitialized(env_, launcher_)) return;
  const JavaCalls java(env_);
  auto* type = static_cast<jclass>(ReadStaticField(env_, launcher_, "appClass"));
  if (type == nullptr) return;
  env_.jni->DeleteGlobalRef(std::exchange(launcher_, nullptr));
  const std::string name = JavaClassName(NameOfClass(env_, type));
  if (IsLauncherClass(name)) return;
  Add(name, "the main class");
  if (const std::string location = LocationOf(type); location.ends_with(".jar"))
    main_jar_ = location;
}

void OwnCodeGuess::See(jclass type, const std::string& stored_name) {
  if (given_ || packages_seen_.size() == kMostPackages) return;
  const std::string name = JavaClassName(stored_name);
  if (IsJdkClass(name) || IsHiddenClass(name) || IsGeneratedClass(name) ||
      !packages_seen_.insert(name.substr(0, name.rfind('.') + 1)).second)
    return;
  FindMainClass();
  const std::string location = LocationOf(type);
  const bool is_in_main_jar = !main_jar_.empty() && location == main_jar_;
  if (IsLibraryClass(name)) {
    is_fat_jar_ |= is_in_main_jar && !evidence_.contains(PackageRootOf(name));
  } else if (const std::string_view folder = EvidenceOfFolder(location); !folder.empty()) {
    Add(name, folder);
  } else if (is_in_main_jar) {
    Add(name, kInMainJar);
  }
}

OwnCode OwnCodeGuess::Current() {
  if (given_) return *given_;
  FindMainClass();
  OwnCode code;
  std::vector<std::string_view> reasons;
  for (const auto& [pattern, evidence] : evidence_) {
    if (is_fat_jar_ && evidence == kInMainJar) continue;
    code.patterns.push_back(pattern);
    AddIfNew(reasons, evidence);
  }
  code.evidence = absl::StrJoin(reasons, " and ");
  return code;
}

}  // namespace jfrview
