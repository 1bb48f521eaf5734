#include "agent/jvm/hotspot.h"

#include <dlfcn.h>

#include <cstring>

#include <fmt/core.h>

#include "base/perf_data.h"

namespace jfrview {
namespace {

template <typename Value>
Value ValueAt(const void* address) {
  Value value{};
  if (address != nullptr) std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

// One of HotSpot's two tables about its own data: "Struct" has the fields, and "Type" the sizes.
class DebugTable {
 public:
  DebugTable(JavaVM* vm, std::string_view kind) : vm_(vm), kind_(kind) {}

  // A column of the row for that type and field; zero if there is none.
  template <typename Value>
  Value Find(std::string_view type, std::string_view field, std::string_view column) const {
    const auto* row = ValueAt<const char*>(Symbol("s"));
    const auto stride = ValueAt<uint64_t>(Symbol("EntryArrayStride"));
    const auto type_at = ValueAt<uint64_t>(Symbol("EntryTypeNameOffset"));
    const auto field_at = ValueAt<uint64_t>(Symbol("EntryFieldNameOffset"));
    const void* column_at = Symbol(fmt::format("Entry{}Offset", column));
    if (row == nullptr || stride == 0 || column_at == nullptr) return {};
    for (; const auto* name = ValueAt<const char*>(row + type_at); row += stride) {
      if (name == type && (field.empty() || ValueAt<const char*>(row + field_at) == field))
        return ValueAt<Value>(row + ValueAt<uint64_t>(column_at));
    }
    return {};
  }

  template <typename Value>
  Value Static(std::string_view type, std::string_view field) const {
    return ValueAt<Value>(Find<const void*>(type, field, "Address"));
  }

 private:
  const void* Symbol(std::string_view ending) const {
    return JvmSymbol(vm_, fmt::format("gHotSpotVM{}{}", kind_, ending).c_str());
  }

  JavaVM* vm_;
  std::string_view kind_;
};

}  // namespace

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

HotSpot::HotSpot(JavaVM* vm, int java_version) {
  const DebugTable fields(vm, "Struct");
  const DebugTable types(vm, "Type");
  // The second is JDK 8's name.
  for (const std::string_view type : {"JVMFlag", "Flag"}) {
    flag_size_ = types.Find<uint64_t>(type, "", "Size");
    if (flag_size_ == 0) continue;
    flags_ = fields.Static<const char*>(type, "flags");
    name_offset_ = fields.Find<uint64_t>(type, "_name", "Offset");
    address_offset_ = fields.Find<uint64_t>(type, "_addr", "Offset");
    if (flags_ != nullptr && name_offset_ != address_offset_)
      flag_count_ = fields.Static<size_t>(type, "numFlags");
    break;
  }
  const auto* start = fields.Static<const char*>("PerfMemory", "_start");
  const auto* top = fields.Static<const char*>("PerfMemory", "_top");
  if (start != nullptr && top > start) counters_ = {start, top};
  safepoint_ticks_ = Counter("sun.rt.safepointTime");
  // From JDK 13 on, that leaves out the time to stop the threads.
  if (java_version >= 13) stopping_ticks_ = Counter("sun.rt.safepointSyncTime");
  for (int collector = 0; collector < 4; ++collector) {
    if (const auto* ticks = Counter(fmt::format("sun.gc.collector.{}.time", collector)))
      collection_ticks_.push_back(ticks);
  }
  ticks_per_second_ = Counter("sun.os.hrt.frequency");
}

const void* HotSpot::FlagAddress(std::string_view name) const {
  for (size_t i = 0; i < flag_count_; ++i) {
    const char* flag = flags_ + i * flag_size_;
    const auto* its_name = ValueAt<const char*>(flag + name_offset_);
    if (its_name != nullptr && its_name == name)
      return ValueAt<const void*>(flag + address_offset_);
  }
  return nullptr;
}

const volatile int64_t* HotSpot::Counter(std::string_view name) const {
  return FindPerfCounter(counters_, name);
}

std::optional<absl::Duration> HotSpot::TimeAtSafepoints() const {
  if (safepoint_ticks_ == nullptr || ticks_per_second_ == nullptr || *ticks_per_second_ <= 0)
    return std::nullopt;
  int64_t ticks = *safepoint_ticks_ + (stopping_ticks_ != nullptr ? *stopping_ticks_ : 0);
  for (const volatile int64_t* collecting : collection_ticks_) ticks -= *collecting;
  return absl::Seconds(static_cast<double>(ticks) / static_cast<double>(*ticks_per_second_));
}

}  // namespace jfrview
