#include "query/decode/state_events.h"

#include <algorithm>

#include <absl/strings/strip.h>

#include "base/lists.h"

namespace jfrview {

StateEvent StateEventOf(std::string_view name) {
  constexpr std::string_view kAtBegin[] = {"ActiveRecording",
                                           "ActiveSetting",
                                           "BooleanFlag",
                                           "CPUInformation",
                                           "CPUTimeStampCounter",
                                           "ClassLoaderStatistics",
                                           "CodeCacheConfiguration",
                                           "CodeCacheStatistics",
                                           "CompilerConfiguration",
                                           "ContainerConfiguration",
                                           "DoubleFlag",
                                           "GCConfiguration",
                                           "GCHeapConfiguration",
                                           "GCSurvivorConfiguration",
                                           "GCTLABConfiguration",
                                           "InitialEnvironmentVariable",
                                           "InitialSecurityProperty",
                                           "InitialSystemProperty",
                                           "IntFlag",
                                           "JVMInformation",
                                           "LongFlag",
                                           "NativeLibrary",
                                           "OSInformation",
                                           "PhysicalMemory",
                                           "StringFlag",
                                           "ThreadAllocationStatistics",
                                           "UnsignedIntFlag",
                                           "UnsignedLongFlag",
                                           "VirtualizationInformation",
                                           "YoungGenerationConfiguration"};
  constexpr std::string_view kAtEnd[] = {
      "DeprecatedInvocation", "FinalizerStatistics", "JavaAgent",   "MethodTiming",
      "ModuleExport",         "ModuleRequire",       "NativeAgent", "SystemProcess"};
  name = absl::StripPrefix(absl::StripPrefix(name, "com.oracle."), "jdk.");
  if (IsIn(kAtBegin, name)) return StateEvent::kAtChunkBegin;
  return IsIn(kAtEnd, name) ? StateEvent::kAtChunkEnd : StateEvent::kNo;
}

}  // namespace jfrview
