#include "tool/sources/agent_loader.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include <climits>
#include <cstdlib>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "base/environment.h"
#include "base/file.h"
#include "base/output_file.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/listener_signal.h"

namespace jfrview {
namespace {

constexpr absl::Duration kLoadPatience = absl::Seconds(20);
constexpr uint64_t kMaxLibrarySize = 256 << 20;
// HotSpot drops a request with a longer argument.
constexpr size_t kMaxAttachArgument = 1024;

Status SendLoad(const Process& process, const std::string& path, const std::string& options) {
  ASSIGN_OR_RETURN(const AttachReply reply,
                   AskJvm(process, "load", {path, "true", options}, kLoadPatience));
  // JDK 8 gives the agent's result alone, and later ones label it. From 21 on, a failure to load
  // has status 0 and only a message.
  const std::string_view result =
      absl::StripPrefix(absl::StripAsciiWhitespace(reply.text), "return code: ");
  if (reply.status == 0 && result == "0") return OkStatus();
  if (result == "-1")
    return DataError("the agent refused to start, and has said why on the JVM's stderr");
  return DataError("it did not load {}{}{}", path, result.empty() ? "" : ": ", result);
}

bool AllowsCode(int directory) {
  struct statvfs info{};
  return fstatvfs(directory, &info) == 0 && (info.f_flag & ST_NOEXEC) == 0;
}

bool CanLoadInPlace(const Process& process, const std::string& library) {
  const StatusOr<UniqueFd> directory = process.OpenDirectory(DirectoryOf(library));
  if (library.size() > kMaxAttachArgument || process.Reach(library) != library || !directory.ok() ||
      !AllowsCode(directory->get()))
    return false;
  const AsOwnerOf owner(process);
  return File::Open(library).ok();
}

Status CopyInto(const Process& process, int directory, const std::string& name,
                std::string_view bytes) {
  if (!AllowsCode(directory)) return DataError("it is mounted noexec");
  const AsOwnerOf owner(process);
  const UniqueFd file(
      openat(directory, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500));
  if (!file) return DataError("{}", LastSystemError());
  Status written = CheckDiskRoom(file.get(), bytes.size());
  if (written.ok()) written = WriteAll(file.get(), bytes);
  if (!written.ok()) unlinkat(directory, name.c_str(), 0);
  return written;
}

StatusOr<std::string> FindAgentLibrary() {
  const std::string folder = DirectoryOf(ReadLink("/proc/self/exe"));
  std::vector<std::string> candidates = {folder + "/libjfrview.so",
                                         DirectoryOf(folder) + "/lib/libjfrview.so"};
  if (const std::string chosen(EnvironmentVariable("JFRVIEW_AGENT")); !chosen.empty())
    candidates = {chosen};
  for (const std::string& candidate : candidates) {
    if (char path[PATH_MAX]; realpath(candidate.c_str(), path) != nullptr) return path;
  }
  return DataError("cannot find the agent, {}. Put it there, or name it in JFRVIEW_AGENT",
                   candidates.front());
}

}  // namespace

Status LoadAgentInto(const Process& process, const std::string& options) {
  ASSIGN_OR_RETURN(const std::string library, FindAgentLibrary());
  if (options.size() > kMaxAttachArgument)
    return UsageError("a JVM takes at most {} bytes of options", kMaxAttachArgument);
  RETURN_IF_ERROR(EnsureAttachSocket(process));
  if (CanLoadInPlace(process, library)) return SendLoad(process, library, options);

  ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(library, kMaxLibrarySize));
  const std::string name = fmt::format(".libjfrview-{}.so", absl::ToUnixNanos(absl::Now()));
  std::string failures;
  for (const std::string folder : {"/tmp", "/var/tmp", "/dev/shm"}) {
    const StatusOr<UniqueFd> directory = process.OpenDirectory(folder);
    const Status copied =
        directory.ok() ? CopyInto(process, directory->get(), name, bytes) : directory.status();
    if (!copied.ok()) {
      failures += fmt::format("\n  {}: {}", folder, copied.message());
      continue;
    }
    const absl::Cleanup remove = [&] { unlinkat(directory->get(), name.c_str(), 0); };
    return SendLoad(process, fmt::format("{}/{}", folder, name), options);
  }
  return DataError(
      "it cannot read {}, and the agent cannot be copied to a directory that it can use:{}",
      library, failures);
}

}  // namespace jfrview
