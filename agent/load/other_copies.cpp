#include "agent/load/other_copies.h"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <vector>

#include "agent/runtime/threads.h"

namespace jfrview {

bool IsAnotherCopyLoaded() {
  std::vector<std::string> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* names) {
        Guarded(
            [&] { static_cast<std::vector<std::string>*>(names)->emplace_back(info->dlpi_name); });
        return 0;
      },
      &libraries);
  for (const std::string& name : libraries) {
    void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* is_loaded = dlsym(library, "Agent_JfrviewIsLoaded");
    const bool loaded = is_loaded != nullptr && reinterpret_cast<bool (*)()>(is_loaded)();
    dlclose(library);
    if (loaded) return true;
  }
  return false;
}

}  // namespace jfrview
