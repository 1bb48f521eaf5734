#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace jfrview {

enum class Severity : uint8_t { kInfo, kWarning, kCritical };

inline std::string_view NameOf(Severity severity) {
  constexpr std::string_view kNames[] = {"info", "warning", "critical"};
  return kNames[static_cast<size_t>(severity)];
}

inline std::optional<Severity> SeverityNamed(std::string_view name) {
  for (const Severity severity : {Severity::kInfo, Severity::kWarning, Severity::kCritical}) {
    if (NameOf(severity) == name) return severity;
  }
  return std::nullopt;
}

}  // namespace jfrview
