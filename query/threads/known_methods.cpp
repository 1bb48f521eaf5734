#include "query/threads/known_methods.h"

#include <algorithm>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

namespace jfrview {
// Of its own, so that the short names stay out of the other files of this layer.
namespace known {
namespace {

using enum ThreadState;

constexpr std::string_view kSocketRead = "socket read";
constexpr std::string_view kSocketWrite = "socket write";
constexpr std::string_view kSocketConnect = "socket connect";
constexpr std::string_view kFileCall = "file call";
constexpr std::string_view kSelector = "selector";
constexpr std::string_view kFullQueue = "room in a full queue";

// The first that fits counts.
// clang-format off
constexpr KnownWait kKnownWaits[] = {
    {"java.util.concurrent.ThreadPoolExecutor.getTask(", kIdle},
    {"java.lang.VirtualThread.takeVirtualThreadListToUnblock(", kIdle},
    {"java.util.concurrent.ForkJoinPool.awaitWork(", kIdle},
    {"java.util.TimerThread.mainLoop(", kIdle},
    {"java.lang.ref.Reference.waitForReferencePendingList(", kIdle},
    {"java.lang.ref.ReferenceQueue.remove(", kIdle},
    {"java.net.PlainSocketImpl.socketAccept(", kIdle},
    {"java.net.ServerSocket.accept(", kIdle},
    {"sun.nio.ch.Net.accept(", kIdle},
    {"sun.nio.ch.ServerSocketChannelImpl.accept", kIdle},
    {"java.net.PlainDatagramSocketImpl.receive", kIdle},
    {"sun.nio.ch.DatagramChannelImpl.receive", kIdle},
    {"sun.nio.ch.DatagramChannelImpl.blockingReceive", kIdle},
    {"sun.nio.fs.LinuxWatchService.poll(", kIdle},
    {"sun.nio.fs.AbstractWatchService.", kIdle},
    {"sun.nio.ch.EPoll.wait(", kIdle, kSelector},
    {"sun.nio.ch.EPollArrayWrapper.epollWait(", kIdle, kSelector},
    {"sun.nio.ch.EPollPort.", kIdle, kSelector},
    {"sun.nio.ch.KQueue", kIdle, kSelector},
    {"sun.nio.ch.WEPoll.wait(", kIdle, kSelector},
    {"sun.nio.ch.WindowsSelectorImpl$SubSelector.poll", kIdle, kSelector},
    {"io.netty.channel.epoll.Native.epollWait", kIdle, kSelector},
    {"org.apache.tomcat.util.threads.ThreadPoolExecutor.getTask(", kIdle},
    {"org.apache.catalina.core.StandardServer.await(", kIdle},
    {"org.apache.coyote.http11.Http11InputBuffer.parseRequestLine(", kIdle},
    {"org.eclipse.jetty.util.thread.QueuedThreadPool$Runner.idleJobPoll(", kIdle},
    {"org.eclipse.jetty.util.thread.ReservedThreadExecutor$ReservedThread.reservedWait(", kIdle},
    {"org.eclipse.jetty.server.Server.join(", kIdle},
    {"org.apache.kafka.clients.consumer.KafkaConsumer.poll(", kIdle},

    {"java.net.SocketInputStream.", kIo, kSocketRead},
    {"java.net.Socket$SocketInputStream.", kIo, kSocketRead},
    {"sun.nio.ch.SocketDispatcher.read", kIo, kSocketRead},
    {"sun.nio.ch.SocketChannelImpl.read", kIo, kSocketRead},
    {"sun.nio.ch.SocketChannelImpl.blockingRead", kIo, kSocketRead},
    {"sun.nio.ch.SocketAdaptor$SocketInputStream.", kIo, kSocketRead},
    {"org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper.fillReadBuffer(", kIo, kSocketRead},
    {"java.net.SocketOutputStream.", kIo, kSocketWrite},
    {"java.net.Socket$SocketOutputStream.", kIo, kSocketWrite},
    {"sun.nio.ch.SocketDispatcher.write", kIo, kSocketWrite},
    {"sun.nio.ch.SocketChannelImpl.write", kIo, kSocketWrite},
    {"sun.nio.ch.SocketChannelImpl.blockingWrite", kIo, kSocketWrite},
    {"org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper.doWrite(", kIo, kSocketWrite},
    {"java.net.PlainSocketImpl.socketConnect(", kIo, kSocketConnect},
    {"sun.nio.ch.Net.connect", kIo, kSocketConnect},
    {"sun.nio.ch.NioSocketImpl.connect(", kIo, kSocketConnect},
    {"sun.nio.ch.SocketChannelImpl.connect(", kIo, kSocketConnect},
    {"sun.nio.ch.SocketChannelImpl.blockingConnect(", kIo, kSocketConnect},
    {"sun.nio.ch.Net.poll", kIo, "socket"},
    {"java.net.Inet4AddressImpl.", kIo, "name lookup"},
    {"java.net.Inet6AddressImpl.", kIo, "name lookup"},
    {"jdk.internal.net.http.HttpClientImpl.send(", kIo, "HTTP response"},
    {"java.io.FileInputStream.read", kIo, "file read"},
    {"java.io.FileOutputStream.write", kIo, "file write"},
    {"java.io.FileInputStream.open", kIo, kFileCall},
    {"java.io.FileOutputStream.open", kIo, kFileCall},
    {"java.io.RandomAccessFile.", kIo, kFileCall},
    {"java.io.FileDescriptor.sync", kIo, kFileCall},
    {"java.io.UnixFileSystem.", kIo, kFileCall},
    {"java.nio.MappedMemoryUtils.force", kIo, kFileCall},
    {"sun.nio.ch.FileDispatcherImpl.", kIo, kFileCall},
    {"sun.nio.ch.UnixFileDispatcherImpl.", kIo, kFileCall},
    {"sun.nio.fs.UnixNativeDispatcher.", kIo, kFileCall},

    {"java.util.concurrent.locks.ReentrantLock.lock", kLock, "ReentrantLock"},
    {"java.util.concurrent.locks.ReentrantLock.tryLock", kLock, "ReentrantLock"},
    {"java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock.", kLock, "read lock of a ReentrantReadWriteLock"},
    {"java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock.", kLock, "write lock of a ReentrantReadWriteLock"},
    {"java.util.concurrent.locks.StampedLock.", kLock, "StampedLock"},

    {"com.zaxxer.hikari.pool.HikariPool.getConnection(", kPool, "connection of HikariPool", "com.zaxxer.hikari."},
    {"org.apache.tomcat.jdbc.pool.ConnectionPool.borrowConnection(", kPool, "connection of Tomcat's pool", "org.apache.tomcat.jdbc."},
    {"org.apache.tomcat.dbcp.pool2.impl.GenericObjectPool.borrowObject(", kPool, "connection of DBCP's pool", "org.apache.tomcat.dbcp."},
    {"org.apache.commons.pool2.impl.GenericObjectPool.borrowObject(", kPool, "item of GenericObjectPool", "org.apache.commons.dbcp2."},
    {"org.apache.commons.pool2.impl.GenericKeyedObjectPool.borrowObject(", kPool, "item of GenericKeyedObjectPool"},
    {"org.apache.commons.pool.impl.GenericObjectPool.borrowObject(", kPool, "item of GenericObjectPool", "org.apache.commons.dbcp."},
    {"redis.clients.jedis.util.Pool.getResource(", kPool, "connection of Jedis's pool", "redis.clients."},
    {"com.mchange.v2.resourcepool.BasicResourcePool.awaitAvailable(", kPool, "connection of c3p0's pool", "com.mchange."},
    {"com.alibaba.druid.pool.DruidDataSource.getConnectionInternal(", kPool, "connection of Druid's pool", "com.alibaba.druid.pool.DruidPooled"},
    {"io.agroal.pool.ConnectionPool.getConnection(", kPool, "connection of Agroal's pool", "io.agroal."},
    {"org.apache.http.pool.AbstractConnPool.getPoolEntryBlocking(", kPool, "connection of HttpClient's pool", "org.apache.http."},
    {"org.apache.hc.client5.http.impl.classic.InternalExecRuntime.acquireEndpoint(", kPool, "connection of HttpClient's pool", "org.apache.hc."},
    {"com.mongodb.internal.connection.ConcurrentPool.get(", kPool, "connection of MongoDB's pool", "com.mongodb.internal.operation."},
    {"org.apache.kafka.clients.producer.internals.BufferPool.allocate(", kPool, "buffer of Kafka's producer"},
    {"java.util.concurrent.Semaphore.acquire", kPool, "permit of a Semaphore"},
    {"java.util.concurrent.Semaphore.tryAcquire", kPool, "permit of a Semaphore"},
    {"java.util.concurrent.ArrayBlockingQueue.put(", kPool, kFullQueue},
    {"java.util.concurrent.ArrayBlockingQueue.offer(", kPool, kFullQueue},
    {"java.util.concurrent.LinkedBlockingQueue.put(", kPool, kFullQueue},
    {"java.util.concurrent.LinkedBlockingQueue.offer(", kPool, kFullQueue},
    {"java.util.concurrent.LinkedBlockingDeque.put", kPool, kFullQueue},
    {"java.util.concurrent.LinkedBlockingDeque.offer", kPool, kFullQueue},
    {"java.util.concurrent.SynchronousQueue.put(", kPool, kFullQueue},
    {"com.lmax.disruptor.MultiProducerSequencer.next(", kPool, kFullQueue},
    {"ch.qos.logback.core.AsyncAppenderBase.put", kPool, "room in Logback's queue", "ch.qos.logback.core.AsyncAppenderBase$Worker"},

    {"java.util.concurrent.FutureTask.get(", kFuture, "FutureTask"},
    {"java.util.concurrent.CompletableFuture.get(", kFuture, "CompletableFuture"},
    {"java.util.concurrent.CompletableFuture.join(", kFuture, "CompletableFuture"},
    {"java.util.concurrent.ForkJoinTask.join(", kFuture, "ForkJoinTask"},
    {"java.util.concurrent.ForkJoinTask.get(", kFuture, "ForkJoinTask"},
    {"java.util.concurrent.ForkJoinTask.invoke(", kFuture, "ForkJoinTask"},
    {"java.util.concurrent.ExecutorCompletionService.", kFuture, "ExecutorCompletionService"},
    {"java.util.concurrent.CountDownLatch.await(", kFuture, "CountDownLatch"},
    {"java.util.concurrent.CyclicBarrier.await(", kFuture, "CyclicBarrier"},
    {"java.util.concurrent.Phaser.", kFuture, "Phaser"},
    {"jdk.internal.misc.ThreadFlock.awaitAll(", kFuture, "StructuredTaskScope"},
    {"java.util.concurrent.ThreadPoolExecutor.awaitTermination(", kFuture, "end of an executor"},
    {"java.util.concurrent.ThreadPerTaskExecutor.awaitTermination(", kFuture, "end of an executor"},
    {"java.lang.Thread.join(", kFuture, "end of a thread"},
    {"java.lang.ProcessImpl.waitFor(", kFuture, "end of a process"},
    {"java.lang.UNIXProcess.waitFor(", kFuture, "end of a process"},
    {"io.netty.util.concurrent.DefaultPromise.await", kFuture, "promise of Netty"},
    {"reactor.core.publisher.BlockingSingleSubscriber.blockingGet(", kFuture, "Mono or Flux"},
    {"com.google.common.util.concurrent.AbstractFuture.get(", kFuture, "ListenableFuture"},
    {"io.grpc.stub.ClientCalls.blockingUnaryCall(", kIo, "gRPC response"},
    {"scala.concurrent.Await$.", kFuture, "Future of Scala"},

    {"java.lang.Thread.sleep", kSleep}};

constexpr std::pair<std::string_view, JvmState> kMechanisms[] = {
    {"jdk.internal.misc.Unsafe.park(", JvmState::kParked},
    {"sun.misc.Unsafe.park(", JvmState::kParked},
    {"java.lang.VirtualThread.park", JvmState::kParked},
    {"java.lang.VirtualThread.yieldContinuation(", JvmState::kParked},
    {"jdk.internal.vm.Continuation.yield", JvmState::kParked},
    {"java.lang.Object.wait", JvmState::kWaiting},
    {"java.lang.Thread.sleep", JvmState::kSleeping}};

constexpr std::pair<Traits, std::string_view> kMethodsByTrait[] = {
    {kInRequest,
     "javax.servlet.http. jakarta.servlet.http. org.apache.catalina.core.StandardWrapperValve. "
     "org.eclipse.jetty.server.Server.handle io.undertow.server.Connectors.executeRootHandler( "
     "com.sun.net.httpserver.Filter$Chain. io.grpc.stub.ServerCalls$ io.helidon.webserver.http. "
     "io.netty.channel.AbstractChannelHandlerContext.invokeChannelRead( "
     "io.netty.channel.AbstractChannelHandlerContext.fireChannelRead( "
     "org.springframework.kafka.listener.adapter. org.springframework.amqp.rabbit.listener.adapter. "
     "org.springframework.jms.listener.adapter. "
     "org.apache.zookeeper.server.FinalRequestProcessor.processRequest("},
    {kInJob,
     "org.quartz.core.JobRunShell. org.apache.spark.scheduler.Task. "
     "java.util.concurrent.FutureTask.runAndReset( java.util.concurrent.CompletableFuture$AsyncSupply."},
    {kInFinalizer,
     "java.lang.ref.Finalizer.runFinalizer( jdk.internal.ref.CleanerImpl$PhantomCleanableRef.performCleanup("},
    {kOnEventLoop,
     "io.netty.channel.nio.NioEventLoop.run( io.netty.channel.epoll.EpollEventLoop.run( "
     "io.netty.channel.SingleThreadIoEventLoop.run( org.xnio.nio.WorkerThread.run("},
    {kInExecutor,
     "java.util.concurrent.FutureTask.run java.util.concurrent.ThreadPoolExecutor.runWorker( "
     "java.util.concurrent.ForkJoinTask.doExec( java.util.concurrent.CompletableFuture$Async"},
    {kInDatabaseClient,
     "org.postgresql. com.mysql. org.mariadb. oracle.jdbc. com.microsoft.sqlserver. org.h2.jdbc. com.ibm.db2."},
    {kInOtherClient,
     "sun.net.www.http.HttpClient. org.apache.http.impl.execchain. org.apache.hc.client5.http.impl.classic. "
     "okhttp3.internal.http. redis.clients.jedis.Jedis. jdk.internal.net.http.HttpClientImpl.send("},
    {kListens,
     "org.apache.zookeeper.server.quorum.Learner.readPacket( org.apache.zookeeper.server.quorum.LearnerHandler.run( "
     "org.apache.zookeeper.server.quorum.QuorumCnxManager$RecvWorker.run( "
     "py4j.GatewayConnection.run( py4j.ClientServerConnection.waitForCommands( "
     "com.rabbitmq.client.impl.AMQConnection$MainLoop.run( org.apache.activemq.transport.tcp.TcpTransport.run( "
     "redis.clients.jedis.JedisPubSub redis.clients.jedis.Jedis.blpop( redis.clients.jedis.Jedis.brpop "
     "org.postgresql.jdbc.PgConnection.getNotifications( org.postgresql.core.v3.replication. "
     "com.github.shyiko.mysql.binlog.BinaryLogClient.listenForEventPackets( "
     "com.mongodb.internal.connection.DefaultServerMonitor$ org.apache.hadoop.ipc.Client$Connection.run( "
     "com.sun.jndi.ldap.Connection.run( com.jcraft.jsch.Session.run( "
     "com.amazonaws.services.sqs.AmazonSQSClient.receiveMessage( "
     "software.amazon.awssdk.services.sqs.DefaultSqsClient.receiveMessage("},
    {kLooksUpName,
     "java.net.InetAddress.getAddressesFromNameService( java.net.InetAddress.getHostFromNameService("}};
// clang-format on

}  // namespace
}  // namespace known

std::string_view NameOf(ThreadState state) {
  constexpr std::string_view kNames[] = {"running", "io",    "lock", "pool",
                                         "future",  "sleep", "idle"};
  return kNames[static_cast<size_t>(state)];
}

const KnownWait* FindKnownWait(std::string_view method) {
  const auto* found = std::ranges::find_if(
      known::kKnownWaits, [&](const auto& one) { return method.starts_with(one.method); });
  return found != std::end(known::kKnownWaits) ? found : nullptr;
}

std::optional<JvmState> MechanismOf(std::string_view method) {
  for (const auto& [start, state] : known::kMechanisms) {
    if (method.starts_with(start)) return state;
  }
  return std::nullopt;
}

Traits TraitsOf(std::string_view method) {
  static const auto* const kStarts = [] {
    auto* starts = new std::vector<std::pair<Traits, std::string_view>>;
    for (const auto& [trait, list] : known::kMethodsByTrait) {
      for (const std::string_view start : absl::StrSplit(list, ' '))
        starts->emplace_back(trait, start);
    }
    return starts;
  }();
  Traits traits = absl::StrContains(method, ".<clinit>(") ? kInJob : 0;
  for (const auto& [trait, start] : *kStarts) traits |= method.starts_with(start) ? trait : 0;
  return traits;
}

}  // namespace jfrview
