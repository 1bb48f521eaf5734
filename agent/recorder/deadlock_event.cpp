#include "agent/recorder/deadlock_event.h"

namespace jfrview {
namespace {

jobject NewAnnotation(JavaCalls& java, const char* type, jobject value) {
  return java.New("jdk/jfr/AnnotationElement", "(Ljava/lang/Class;Ljava/lang/Object;)V",
                  {{.l = java.Class(type)}, {.l = value}});
}

}  // namespace

Status DeadlockEvent::Declare() {
  if (factory_ != nullptr) return OkStatus();
  JavaCalls java(env_);
  jobject annotations = java.NewList(
      {NewAnnotation(java, "jdk/jfr/Name", java.NewString("jfrview.DeadlockCheck")),
       NewAnnotation(java, "jdk/jfr/Label", java.NewString("Deadlock Check")),
       NewAnnotation(java, "jdk/jfr/StackTrace",
                     java.StaticObjectField(java.Class("java/lang/Boolean"), "FALSE"))});
  jobject field =
      java.New("jdk/jfr/ValueDescriptor", "(Ljava/lang/Class;Ljava/lang/String;)V",
               {{.l = java.Class("java/lang/String")}, {.l = java.NewString("result")}});
  jobject factory = java.CallStatic(java.Class("jdk/jfr/EventFactory"), "create",
                                    "(Ljava/util/List;Ljava/util/List;)Ljdk/jfr/EventFactory;",
                                    {{.l = annotations}, {.l = java.NewList({field})}})
                        .l;
  // This initialises its class, which registers the type.
  java.Call(factory, "newEvent", "()Ljdk/jfr/Event;");
  if (java.status().ok()) factory_ = env_.jni->NewGlobalRef(factory);
  return java.status();
}

Status DeadlockEvent::Commit(const std::string& result) {
  RETURN_IF_ERROR(Declare());
  JavaCalls java(env_);
  jobject event = java.Call(factory_, "newEvent", "()Ljdk/jfr/Event;").l;
  java.Call(event, "set", "(ILjava/lang/Object;)V", {{.i = 0}, {.l = java.NewString(result)}});
  java.Call(event, "commit", "()V");
  return java.status();
}

}  // namespace jfrview
