#include "agent/load/agent.h"

#include <pthread.h>

#include <atomic>

#include <jvmti.h>

#include "agent/attach/commands.h"
#include "agent/attach/listener_start.h"
#include "agent/attach/router.h"
#include "agent/jvm/agent_thread.h"
#include "agent/jvm/hotspot.h"
#include "agent/jvm/import_slot.h"
#include "agent/jvm/jvm_properties.h"
#include "agent/load/exit.h"
#include "agent/load/other_copies.h"
#include "agent/recorder/java_recorder.h"
#include "agent/runtime/health.h"
#include "agent/runtime/log.h"
#include "agent/watchers/watcher.h"
#include "base/mutex.h"
#include "base/proc_stat.h"
#include "base/text.h"
#include "store/service_name.h"

namespace jfrview {
namespace {

// From JDK 9 on, JVMTI has the JDK's number; 8 has version 1.2. Only a thread of the JVM may ask.
int JavaVersion(jvmtiEnv* jvmti) {
  jint version = 0;
  jvmti->GetVersionNumber(&version);
  return std::max((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR, 8);
}

std::string ServiceOf(jvmtiEnv* jvmti, const AgentOptions& options) {
  if (!options.service.empty()) return options.service;
  return InferServiceName(JvmProperty(jvmti, "sun.java.command"),
                          JvmProperty(jvmti, "java.class.path"),
                          JvmProperty(jvmti, "catalina.base"));
}

std::string TemporaryDirectoryOf(jvmtiEnv* jvmti) {
  const std::string given = JvmProperty(jvmti, "java.io.tmpdir");
  return given.empty() ? "/tmp" : given;
}

// Zero if the kernel does not tell.
absl::Duration AgeOfProcess() {
  const std::optional<ProcStat> stat = ProcStat::Read("/proc/self");
  timespec now{};
  if (!stat || clock_gettime(CLOCK_BOOTTIME, &now) != 0) return absl::ZeroDuration();
  return absl::DurationFromTimespec(now) - stat->started;
}

struct Agent {
  Agent(JavaVM* java_vm, jvmtiEnv* jvmti, AgentOptions given, Catalog views, bool late)
      : vm(java_vm),
        java_version(JavaVersion(jvmti)),
        options(std::move(given)),
        catalog(std::move(views)),
        keeper(options, ServiceOf(jvmti, options), TemporaryDirectoryOf(jvmti),
               late ? AgeOfProcess() : absl::ZeroDuration()),
        disk(keeper),
        governor(options.max_size),
        sampler(options, keeper, governor),
        engine(options, catalog, recorder, sampler, keeper.service()),
        watcher(options, keeper, sampler, engine),
        commands(java_version, engine),
        router(commands, engine.worker(), java_version > 8) {}

  void StartRecorder(jvmtiEnv* jvmti) {
    recorder.Start(
        [&](std::function<void()> body) {
          return StartAgentThread({JniOfThisThread(vm), jvmti, java_version}, "jfrview",
                                  "jfrview-java", std::move(body));
        },
        [this, jvmti] {
          return MakeJavaRecorder(vm, jvmti, java_version, options, keeper, disk, governor);
        },
        options.record);
    sampler.Start(vm, jvmti, java_version);
    watcher.Start(vm, java_version);
  }

  JavaVM* vm;
  const int java_version;
  const AgentOptions options;
  const Catalog catalog;
  Keeper keeper;
  DiskGuard disk;
  Governor governor;
  ThreadSampler sampler;
  RecorderThread recorder;
  Engine engine;
  Watcher watcher;
  Commands commands;
  Router router;
  bool routing = false;
  // The thread that creates the JVM.
  const pthread_t first_thread = pthread_self();
};

// Never destroyed: its threads, and HotSpot's listener, use it while the process exits.
std::atomic<Agent*> the_agent = nullptr;
Mutex load_mutex;

int HookedAccept(int fd, sockaddr* address, socklen_t* address_size) noexcept {
  int client = -1;
  Guarded([&] { client = the_agent.load()->router.Accept(fd, address, address_size); });
  return client;
}

void Switch(jvmtiEnv* jvmti, jvmtiEvent event, jvmtiEventMode mode = JVMTI_ENABLE) {
  jvmti->SetEventNotificationMode(mode, event, nullptr);
}

void JNICALL OnVmInit(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/) {
  Guarded([&] {
    Agent& agent = *the_agent;
    if (agent.routing) StartAttachListener(agent.vm, jni, jvmti, agent.router);
    Switch(jvmti, JVMTI_EVENT_THREAD_START);
  });
}

// At VMInit, HotSpot has yet to run other agents and its own -XX:StartFlightRecording, and the
// agent must not race those. It reports the start of the first thread after all of that.
void JNICALL OnThreadStart(jvmtiEnv* jvmti, JNIEnv* /*jni*/, jthread /*thread*/) {
  Agent& agent = *the_agent;
  if (pthread_equal(pthread_self(), agent.first_thread) == 0) return;
  Switch(jvmti, JVMTI_EVENT_THREAD_START, JVMTI_DISABLE);
  Guarded([&] { agent.StartRecorder(jvmti); });
}

void JNICALL OnVmDeath(jvmtiEnv* jvmti, JNIEnv* jni) {
  Guarded([&] {
    Agent& agent = *the_agent;
    agent.recorder.Stop();
    agent.sampler.Stop();
    agent.watcher.Stop();
    BeginExit({jni, jvmti, agent.java_version}, agent.keeper);
  });
}

// While anybody listens to this event, the compilers keep debug information between safepoints
// too. Without it, the samples of an inlined method are charged to its caller.
void JNICALL OnCompiledMethodLoad(jvmtiEnv* /*jvmti*/, jmethodID /*method*/, jint /*size*/,
                                  const void* /*code*/, jint /*map_size*/,
                                  const jvmtiAddrLocationMap* /*map*/, const void* /*info*/) {}

void ListenToJvm(jvmtiEnv* jvmti, bool precise) {
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = OnVmInit;
  callbacks.VMDeath = OnVmDeath;
  callbacks.ThreadStart = OnThreadStart;
  callbacks.CompiledMethodLoad = OnCompiledMethodLoad;
  jvmti->SetEventCallbacks(&callbacks, sizeof callbacks);
  Switch(jvmti, JVMTI_EVENT_VM_INIT);
  Switch(jvmti, JVMTI_EVENT_VM_DEATH);
  if (!precise) return;
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_compiled_method_load_events = 1;
  if (jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE) {
    Switch(jvmti, JVMTI_EVENT_COMPILED_METHOD_LOAD);
  } else {
    ReportProblem(Concern::kPrecise,
                  "the JVM does not support the option precise, so samples in inlined methods are "
                  "attributed to their callers");
  }
}

Status TakeOverAttachSocket(Agent& agent) {
  RETURN_IF_ERROR(agent.engine.Start());
  RETURN_IF_ERROR(agent.router.Start());
  const Status redirected =
      RedirectImport(AddressInJvm(agent.vm), "accept", reinterpret_cast<void*>(HookedAccept));
  if (redirected.ok()) return OkStatus();
  return absl::UnavailableError(
      fmt::format("the agent cannot hook this JVM's attach socket: {}", redirected.message()));
}

}  // namespace

bool IsAgentLoaded() { return the_agent != nullptr; }

bool LoadAgent(JavaVM* vm, std::string_view options, bool late) {
  const MutexLock lock(load_mutex);
  if (IsAgentLoaded() || IsAnotherCopyLoaded()) {
    if (!options.empty())
      Log(fmt::format("the agent is already loaded, so '{}' is ignored", Printable(options)));
    return true;
  }
  ParsedAgentOptions parsed = ParseAgentOptions(options);
  for (std::string& problem : parsed.problems) problem = Printable(problem);
  const auto check = [&](const Status& status) {
    if (!status.ok()) parsed.problems.push_back(PrintableMessage(status));
  };
  Catalog catalog = Catalog::Builtin();
  if (!parsed.options.views.empty()) check(catalog.AddFile(parsed.options.views));
  // Bad options always go to stderr, where whoever typed them is looking.
  for (const std::string& problem : parsed.problems) {
    Log(fmt::format("{}: {}", late ? "not loaded" : "ignoring a bad option", problem));
  }
  if (late && !parsed.problems.empty()) return false;
  if (!parsed.options.log.empty()) {
    if (const Status opened = OpenLogFile(parsed.options.log); !opened.ok()) Log(opened.message());
  }

  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
    Log("not loaded: this JVM has no JVMTI");
    return false;
  }
  auto* agent = new Agent(vm, jvmti, std::move(parsed.options), std::move(catalog), late);
  the_agent = agent;
  const Status routed = TakeOverAttachSocket(*agent);
  agent->routing = routed.ok();
  if (!routed.ok())
    ReportProblem(Concern::kJcmd, fmt::format("JFR.view is unavailable: {}", routed.message()));
  ListenToJvm(jvmti, agent->options.precise);
  if (late) {
    agent->StartRecorder(jvmti);
    if (routed.ok()) RecallAttachListener(agent->router);
  }
  return true;
}

}  // namespace jfrview
