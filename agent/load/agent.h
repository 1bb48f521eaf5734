#pragma once

#include <string_view>

#include <jni.h>

namespace jfrview {

// Sets the agent up in `vm`; `late` if the application already runs. A second call does nothing.
// At start-up it goes on past bad options. Late, it refuses them and changes nothing, so that the
// user can try again: then it returns false.
bool LoadAgent(JavaVM* vm, std::string_view options, bool late);

bool IsAgentLoaded();

}  // namespace jfrview
