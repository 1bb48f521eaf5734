// Infers which packages are the user's own, from where their classes were loaded.
#pragma once

#include <map>
#include <optional>

#include <absl/container/flat_hash_set.h>

#include "agent/jvm/java_calls.h"
#include "query/code/own_code.h"

namespace jfrview {

class OwnCodeGuess {
 public:
  // With `given`, it infers nothing.
  OwnCodeGuess(const JavaEnv& env, std::optional<OwnCode> given);

  // For a class on some stack. The name is as the JVM spells it.
  void See(jclass type, const std::string& stored_name);
  OwnCode Current();

 private:
  std::string LocationOf(jclass type) const;
  void FindMainClass();
  void Add(const std::string& name, std::string_view evidence);

  const JavaEnv env_;
  const std::optional<OwnCode> given_;
  // A global reference. Null once the main class is known.
  jclass launcher_ = nullptr;
  // Empty if the main class is a launcher's.
  std::string main_jar_;
  // It holds libraries too, so being in it says nothing.
  bool is_fat_jar_ = false;
  absl::flat_hash_set<std::string> packages_seen_;
  // By pattern.
  std::map<std::string, std::string_view> evidence_;
};

}  // namespace jfrview
