#include "query/code/known_packages.h"

#include <algorithm>
#include <span>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"

namespace jfrview {
namespace {

constexpr std::string_view kJdkPackages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};

// clang-format off
constexpr std::string_view kLibraryPackages[] = {
    // Servers and frameworks.
    "org.apache.", "org.eclipse.", "org.springframework.", "jakarta.", "org.jboss.", "org.wildfly.",
    "org.glassfish.", "io.undertow.", "org.xnio.", "io.netty.", "io.vertx.", "io.quarkus.",
    "io.smallrye.", "io.micronaut.", "io.helidon.", "io.dropwizard.", "io.javalin.", "io.ktor.",
    "io.grpc.", "com.linecorp.", "org.mortbay.", "weblogic.", "com.ibm.", "play.", "akka.",
    "org.osgi.", "org.quartz.", "com.google.", "dagger.", "graphql.",
    // Languages, and code that runs other code.
    "kotlin.", "kotlinx.", "scala.", "clojure.", "groovy.", "org.codehaus.", "org.jruby.",
    "org.graalvm.", "com.oracle.", "cats.", "zio.", "py4j.", "reactor.", "rx.", "io.reactivex.",
    "com.lmax.", "org.jctools.", "org.agrona.", "net.bytebuddy.", "javassist.", "org.objectweb.",
    "org.aspectj.", "net.sf.", "org.junit.", "junit.", "org.testng.", "org.mockito.", "org.gradle.",
    "org.openjdk.", "picocli.", "io.github.resilience4j.", "com.netflix.", "dev.failsafe.",
    // Databases, pools and caches.
    "com.zaxxer.", "com.mchange.", "io.agroal.", "com.alibaba.", "org.postgresql.", "com.mysql.",
    "org.mariadb.", "oracle.", "com.microsoft.", "org.h2.", "org.hsqldb.", "org.sqlite.",
    "org.hibernate.", "org.jooq.", "org.jdbi.", "org.mybatis.", "org.flywaydb.", "liquibase.",
    "io.r2dbc.", "com.mongodb.", "org.bson.", "redis.clients.", "io.lettuce.", "org.redisson.",
    "com.datastax.", "org.elasticsearch.", "org.opensearch.", "co.elastic.", "org.rocksdb.",
    "com.hazelcast.", "org.infinispan.", "org.jgroups.", "org.ehcache.", "com.github.benmanes.",
    // Clients.
    "okhttp3.", "okio.", "retrofit2.", "com.squareup.", "feign.", "org.asynchttpclient.",
    "com.rabbitmq.", "io.nats.", "io.confluent.", "com.amazonaws.", "software.amazon.", "com.azure.",
    "io.fabric8.", "com.jcraft.",
    // Formats, collections and cryptography.
    "com.fasterxml.", "tools.jackson.", "org.json.", "org.yaml.", "org.w3c.", "org.xml.",
    "org.dom4j.", "com.ctc.", "com.thoughtworks.", "com.esotericsoftware.", "org.xerial.",
    "net.jpountz.", "com.github.luben.", "org.antlr.", "org.joda.", "it.unimi.", "freemarker.",
    "org.thymeleaf.", "org.bouncycastle.", "org.conscrypt.", "io.jsonwebtoken.", "com.nimbusds.",
    // Logs, metrics and agents.
    "org.slf4j.", "ch.qos.", "net.logstash.", "io.micrometer.", "io.prometheus.", "com.codahale.",
    "io.opentelemetry.", "brave.", "zipkin2.", "io.sentry.", "datadog.", "com.datadog.",
    "com.newrelic.", "com.dynatrace.", "io.pyroscope.", "one.profiler.", "org.jacoco.",
    "com.intellij.", "org.HdrHistogram."};

constexpr std::string_view kLaunchers[] = {
    "org.apache.catalina.", "org.springframework.boot.loader.", "org.eclipse.jetty.",
    "org.eclipse.equinox.", "org.jboss.", "io.quarkus.", "io.vertx.", "io.ktor.", "play.",
    "org.glassfish.", "weblogic.", "com.ibm.", "org.apache.karaf.", "org.apache.felix.",
    "org.apache.spark.", "org.apache.flink.", "org.apache.hadoop.util.", "org.apache.commons.daemon.",
    "org.tanukisoftware.", "com.install4j.", "org.apache.maven.", "org.codehaus.", "org.gradle.",
    "worker.org.gradle.", "org.junit.", "org.testng.", "org.openjdk.", "com.intellij.", "clojure.",
    "scala.", "groovy.", "org.jruby.", "com.google.cloud.", "com.amazonaws."};

// Under these, the third part of a name tells whose code it is.
constexpr std::string_view kSharedRoots[] = {
    "apache", "eclipse", "github", "gitlab", "google", "amazon", "alibaba", "netflix", "jboss", "sf",
    "sourceforge", "co", "com", "org", "ac", "gov", "edu"};
// clang-format on

bool StartsWithAny(std::string_view name, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

bool ContainsAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return absl::StrContains(name, part); });
}

}  // namespace

bool IsJdkClass(std::string_view name) { return StartsWithAny(name, kJdkPackages); }

bool IsHiddenClass(std::string_view name) {
  return ContainsAny(name, {"$$Lambda", "LambdaForm$"}) ||
         (name.starts_with("java.lang.invoke.") && name.ends_with("$Holder"));
}

bool IsGeneratedClass(std::string_view name) {
  return ContainsAny(name, {"CGLIB$$", "$$EnhancerBy", "$$FastClassBy", "$HibernateProxy$",
                            "$ByteBuddy$", "_$$_", ".$Proxy", "_ClientProxy"});
}

bool IsLibraryClass(std::string_view name) {
  return StartsWithAny(name, kLibraryPackages) || ContainsAny(name, {".shaded.", ".shadow."});
}

bool IsLauncherClass(std::string_view name) {
  return IsJdkClass(name) || StartsWithAny(name, kLaunchers);
}

std::string PackageRootOf(std::string_view name) {
  constexpr std::string_view kDomains[] = {"com", "org", "net", "edu", "gov", "dev", "biz", "info"};
  std::vector<std::string_view> parts = absl::StrSplit(name, '.');
  if (parts.size() < 2) return "";
  parts.pop_back();
  const bool is_domain = parts[0].size() == 2 || IsIn(kDomains, parts[0]);
  const size_t wanted = !is_domain ? 1 : (parts.size() > 1 && IsIn(kSharedRoots, parts[1]) ? 3 : 2);
  parts.resize(std::min(parts.size(), wanted));
  return absl::StrJoin(parts, ".") + ".*";
}

}  // namespace jfrview
