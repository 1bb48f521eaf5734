// Errors as values: Abseil's Status, with fmt-style constructors and early returns.
#pragma once

#include <string>
#include <utility>

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

namespace jfrview {

using absl::OkStatus;
using absl::Status;
using absl::StatusOr;

// The request itself is wrong: an option, a query or a view file.
template <typename... Args>
Status UsageError(fmt::format_string<Args...> format, Args&&... args) {
  return absl::InvalidArgumentError(fmt::format(format, std::forward<Args>(args)...));
}

// The request is well formed, but the data cannot answer it.
template <typename... Args>
Status DataError(fmt::format_string<Args...> format, Args&&... args) {
  return absl::DataLossError(fmt::format(format, std::forward<Args>(args)...));
}

// The message of a failure, made safe to print. It may have several lines.
std::string PrintableMessage(const Status& status);

inline bool IsUsageError(const Status& status) { return absl::IsInvalidArgument(status); }
inline bool IsDataError(const Status& status) { return absl::IsDataLoss(status); }

}  // namespace jfrview

#define RETURN_IF_ERROR(expression) JFRVIEW_RETURN_IF_ERROR(JFRVIEW_UNIQUE(status_), expression)
#define ASSIGN_OR_RETURN(target, expression) \
  JFRVIEW_ASSIGN_OR_RETURN(JFRVIEW_UNIQUE(result_), target, expression)

#define JFRVIEW_PASTE(a, b) a##b
#define JFRVIEW_NUMBERED(prefix, number) JFRVIEW_PASTE(prefix, number)
#define JFRVIEW_UNIQUE(prefix) JFRVIEW_NUMBERED(prefix, __COUNTER__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments include names and declarations.
#define JFRVIEW_RETURN_IF_ERROR(status, expression)                      \
  do {                                                                   \
    if (absl::Status status = (expression); !status.ok()) return status; \
  } while (false)

#define JFRVIEW_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return std::move(result).status();       \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
