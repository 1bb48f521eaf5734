#include "agent/jvm/debug_tables.h"

#include <dlfcn.h>

namespace jfrview {

const void* AddressInJvm(JavaVM* vm) {
  return reinterpret_cast<const void*>(vm->functions->DestroyJavaVM);
}

void* JvmSymbol(JavaVM* vm, const char* name) {
  Dl_info info{};
  dladdr(AddressInJvm(vm), &info);
  void* library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return nullptr;
  void* symbol = dlsym(library, name);
  dlclose(library);
  return symbol;
}

const void* DebugTable::CellOf(std::string_view type, std::string_view field,
                               std::string_view column) const {
  const auto* row = ValueAt<const char*>(Symbol("s"));
  const auto stride = ValueAt<uint64_t>(Symbol("EntryArrayStride"));
  const auto type_at = ValueAt<uint64_t>(Symbol("EntryTypeNameOffset"));
  const auto field_at = ValueAt<uint64_t>(Symbol("EntryFieldNameOffset"));
  const void* column_at = Symbol(fmt::format("Entry{}Offset", column));
  if (row == nullptr || stride == 0 || column_at == nullptr) return nullptr;
  for (; const auto* name = ValueAt<const char*>(row + type_at); row += stride) {
    if (name == type && (field.empty() || ValueAt<const char*>(row + field_at) == field))
      return row + ValueAt<uint64_t>(column_at);
  }
  return nullptr;
}

const void* DebugTable::Symbol(std::string_view ending) const {
  return JvmSymbol(vm_, fmt::format("gHotSpotVM{}{}", kind_, ending).c_str());
}

}  // namespace jfrview
