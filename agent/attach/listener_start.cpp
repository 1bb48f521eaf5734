#include "agent/attach/listener_start.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "agent/jvm/hotspot.h"
#include "agent/jvm/java_calls.h"
#include "agent/runtime/health.h"
#include "agent/runtime/threads.h"
#include "base/budget.h"
#include "base/file.h"

namespace jfrview {
namespace {

// HotSpot uses /tmp whatever java.io.tmpdir and TMPDIR say.
std::string SocketPath() { return fmt::format("/tmp/.java_pid{}", getpid()); }

bool AwaitListener(const Router& router, absl::Duration patience, absl::Duration pause) {
  const absl::Duration deadline = Uptime() + patience;
  while (!router.has_listener() && Uptime() < deadline) absl::SleepFor(pause);
  return router.has_listener();
}

Dl_info LibraryOf(const void* address) {
  Dl_info library{};
  dladdr(address, &library);
  return library;
}

// The options from the command line, the environment and flag files, as attach clients get them.
// Unlike the management API, this needs no module and loads no class.
StatusOr<std::string> JvmOptions(JavaVM* vm, JNIEnv* jni, jvmtiEnv* jvmti) {
  void* fill = JvmSymbol(vm, "JVM_InitAgentProperties");
  if (fill == nullptr) return absl::UnavailableError("the agent cannot read this JVM's options");
  JavaCalls java(jni, jvmti);
  jobject properties = java.New("java/util/Properties");
  if (properties != nullptr) reinterpret_cast<jobject (*)(JNIEnv*, jobject)>(fill)(jni, properties);
  java.Check();
  std::string options;
  for (const char* key : {"sun.jvm.flags", "sun.jvm.args"}) {
    options +=
        java.ToString(java.Call(properties, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;",
                                {{.l = java.NewString(key)}})
                          .l) +
        " ";
  }
  RETURN_IF_ERROR(java.status());
  return options;
}

bool JvmHandlesQuit(JavaVM* vm) {
  // Asks the kernel, since libjsig makes sigaction hide the JVM's handlers. The handler comes
  // first.
  std::array<void*, 4> action{};
  constexpr size_t kKernelMaskSize = 8;
  return syscall(SYS_rt_sigaction, SIGQUIT, nullptr, action.data(), kKernelMaskSize) == 0 &&
         LibraryOf(action[0]).dli_fbase == LibraryOf(AddressInJvm(vm)).dli_fbase;
}

// The signal asks for the listener only while this file exists and is the JVM's user's.
StatusOr<std::string> CreateTriggerFile() {
  const std::string name = fmt::format(".attach_pid{}", getpid());
  std::string path = "/tmp/" + name;
  const UniqueFd file(
      open(path.c_str(), O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  if (!file)
    return absl::UnavailableError(fmt::format("cannot create {}: {}", path, LastSystemError()));
  // HotSpot looks in the working directory first.
  struct stat info{};
  if ((stat(name.c_str(), &info) == 0 || fstat(file.get(), &info) == 0) && info.st_uid == geteuid())
    return path;
  unlink(path.c_str());
  return absl::UnavailableError(fmt::format("another user has a file named {}", name));
}

Status SignalForListener(JavaVM* vm, JNIEnv* jni, jvmtiEnv* jvmti, const Router& router) {
  ASSIGN_OR_RETURN(const std::string options, JvmOptions(vm, jni, jvmti));
  const auto is_on = [&](std::string_view flag) {
    const size_t last = options.rfind(flag);
    return last != std::string::npos && last > 0 && options[last - 1] == '+';
  };
  if (is_on("DisableAttachMechanism"))
    return absl::UnavailableError("-XX:+DisableAttachMechanism is set");
  // With that flag, or with -Xrs and so no handler, the listener starts by itself.
  if (is_on("StartAttachListener") || !JvmHandlesQuit(vm)) return OkStatus();
  if (router.has_listener() || access(SocketPath().c_str(), F_OK) == 0) return OkStatus();

  ASSIGN_OR_RETURN(const std::string trigger, CreateTriggerFile());
  kill(getpid(), SIGQUIT);
  // It takes about a millisecond, and waiting here keeps a prompt exit from leaving files behind.
  if (AwaitListener(router, absl::Milliseconds(50), absl::Microseconds(100))) {
    unlink(trigger.c_str());
    return OkStatus();
  }
  return StartThread("jfrview-attach", [&router, trigger] {
    AwaitListener(router, absl::Minutes(1), absl::Milliseconds(10));
    unlink(trigger.c_str());
  });
}

}  // namespace

void StartAttachListener(JavaVM* vm, JNIEnv* jni, jvmtiEnv* jvmti, const Router& router) {
  const Status status = SignalForListener(vm, jni, jvmti, router);
  if (!status.ok())
    ReportProblem(Concern::kJcmd,
                  fmt::format("jcmd may be unable to reach this JVM: {}", status.message()));
}

void RecallAttachListener(const Router& router) {
  StartThread("jfrview-attach", [&router] {
    if (AwaitListener(router, absl::Milliseconds(200), absl::Milliseconds(10))) return;
    sockaddr_un address{.sun_family = AF_UNIX};
    SocketPath().copy(address.sun_path, sizeof address.sun_path - 1);
    const UniqueFd client(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    // It fails if no listener has started yet; one that starts later comes to the router anyway.
    std::ignore = connect(client.get(), reinterpret_cast<sockaddr*>(&address), sizeof address);
  }).IgnoreError();
}

}  // namespace jfrview
