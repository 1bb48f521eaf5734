"""The recordings that the cases name.

`python -m support.recordings NAME FILE WRITER...` writes one.
"""

import sys
from pathlib import Path

from support.chunks import (
    DURATION,
    MS,
    NOON,
    SECOND,
    STACK,
    START,
    STRING,
    THREAD,
    WRITER,
    Chunk,
    Field,
    annotated,
    class_field,
    java_class,
    stack,
    thread,
)
from support.raw_chunks import Key, RawChunk, record, utf8, varint

# The public recordings that the JDK can read.
PUBLIC_NAMES = """grafana-cpool-uint64-constant-index grafana-dd-trace-java
grafana-kafka-cpu-lock-alloc grafana-nativemem grafana-object-allocation-sample
grafana-parse_failure_repro1 grafana-wall jfrs-profiler-multichunk jmc-allocation_10s_before
jmc-autobox_allocation_sample jmc-char_attribute jmc-flush_incremental_metadata jmc-full_gc_cms
jmc-full_gc_g1 jmc-hotmethods jmc-hs_err_jdk-16 jmc-io_test jmc-jdk15 jmc-jdk18-finalizers
jmc-jdk21 jmc-metadata_new jmc-openjdk8u292 jmc-overlap jmc-pid1 jmc-wls-medrec-jdk9""".split()

# Those that its `print` gets right. docs/differences.md says what it does to the others.
MISPRINTED = "jmc-pid1 jmc-jdk15 jmc-flush_incremental_metadata jmc-wls-medrec-jdk9".split()
PRINTED_ALIKE = [name for name in PUBLIC_NAMES if name not in MISPRINTED]

PARSE = "com.shop.Parser.parse(Ljava/lang/String;[[ILjava/util/Map$Entry;)V"
HASH = "java.util.HashMap.hash(Ljava/lang/Object;)I"
CHECKOUT = "com.shop.Cart.checkout"
MAIN = "com.shop.Main.main([Ljava/lang/String;)V"
WORKER, CASHIER = thread("worker", 1), thread("cashier", 2)


def joined(*chunks):
    return b"".join(map(bytes, chunks))


def profile_chunk(kind=Chunk, **options):
    chunk = kind(**options)
    sampled = Field("sampledThread", "java.lang.Thread", "Thread", pooled=True)
    chunk.event_type("jdk.ExecutionSample", "Method Profiling Sample", START, sampled, STACK)
    return chunk


def sample(chunk, count, trace, at=SECOND):
    for _ in range(count):
        chunk.add("jdk.ExecutionSample", startTime=at, sampledThread=WORKER, stackTrace=trace)
    return chunk


def two_hosts():
    """One method reads from two hosts."""
    chunk = profile_chunk()
    fields = [Field("host", STRING), Field("address", STRING), Field("port", "int")]
    chunk.event_type("jdk.SocketRead", "Socket Read", START, DURATION, THREAD, STACK, *fields)
    for host, port, seconds, who in [("db", 5432, 8, WORKER), ("cache", 6379, 2, CASHIER)]:
        read = {"host": host, "address": host, "port": port, "stackTrace": stack(CHECKOUT, MAIN)}
        chunk.add(
            "jdk.SocketRead", startTime=SECOND, duration=seconds * SECOND, eventThread=who, **read
        )
    return chunk


def shop_chunks():
    """Three chunks of ten seconds. Each numbers its types differently."""
    chunks = [
        profile_chunk(start=NOON + 10 * i * SECOND, shift=7 * i, one_jvm=True) for i in range(3)
    ]
    weight = annotated("weight", DataAmount="BYTES")
    for chunk in chunks:
        chunk.event_type(
            "jdk.JavaMonitorEnter", "Java Monitor Blocked", START, DURATION, THREAD, STACK
        )
        chunk.event_type(
            "jdk.ObjectAllocationSample",
            "Allocation",
            START,
            THREAD,
            STACK,
            class_field("objectClass"),
            weight,
        )
    first, second, third = chunks
    sample(first, 1200, stack(PARSE, MAIN))
    sample(first, 30, stack(HASH, PARSE, MAIN))
    sample(second, 50, stack(HASH, CHECKOUT, MAIN), at=2 * SECOND)
    sample(second, 7, stack(CHECKOUT, MAIN), at=8 * SECOND)
    sample(third, 2, stack(PARSE, CHECKOUT, MAIN))
    for chunk, at, millis, who, trace in [
        (first, 1, 10, WORKER, stack(CHECKOUT, MAIN)),
        (second, 4, 2500, CASHIER, stack(CHECKOUT, MAIN)),
        (second, 1, 25, WORKER, stack(HASH, PARSE, MAIN)),
        (third, 3, 40, CASHIER, stack(CHECKOUT, MAIN)),
    ]:
        chunk.add(
            "jdk.JavaMonitorEnter",
            startTime=at * SECOND,
            duration=millis * MS,
            eventThread=who,
            stackTrace=trace,
        )
    for chunk, size, name, trace in [
        (first, 6000, "[B", stack("java.lang.String.<init>", PARSE, MAIN)),
        (second, 1000, "[B", stack(CHECKOUT, MAIN)),
        (second, 500, "[[Lcom.shop.Item;", stack(CHECKOUT, MAIN)),
        (third, 2500, "java.util.HashMap$Node", stack(HASH, CHECKOUT, MAIN)),
    ]:
        chunk.add(
            "jdk.ObjectAllocationSample",
            startTime=SECOND,
            eventThread=WORKER,
            stackTrace=trace,
            objectClass=java_class(name),
            weight=size,
        )
    return chunks


def shop():
    return joined(*shop_chunks())


def shop_second_chunk():
    return joined(shop_chunks()[1])


def shop_with_a_hole():
    first, second, third = map(bytes, shop_chunks())
    return first + second[:500] + third


def shop_open_in_the_middle():
    first, second, third = shop_chunks()
    second.state = 3
    return joined(first, second, b"not flushed", third)


def shop_without_middle():
    return joined(*shop_chunks()[::2])


def shop_cut_short():
    return shop()[:-100]


def shop_still_open():
    *finished, last = shop_chunks()
    last.state = 7
    return joined(*finished, last) + b"events after the last flush"


def shop_killed_in_flush():
    *finished, last = shop_chunks()
    last.state = 255
    return joined(*finished, last)


def record_of_size_zero():
    chunk = sample(profile_chunk(RawChunk), 3, stack(MAIN))
    chunk.events.append(b"\0")
    return joined(sample(chunk, 5, stack(MAIN)))


def odd_events():
    """One event is shorter than its type, and one has a type that is not declared."""
    chunk = sample(profile_chunk(RawChunk), 3, stack(MAIN))
    chunk.events += [record(chunk.id_of("jdk.ExecutionSample"), varint(5)), record(999_999, b"abc")]
    return joined(sample(chunk, 1, stack(MAIN)))


def missing_constants():
    chunk = sample(profile_chunk(RawChunk), 5, stack(MAIN))
    chunk.pools[STRING] = {}
    for trace in (Key(77), None, stack()):
        sample(chunk, 1, trace)
    return joined(chunk)


def one_key_for_two_stacks():
    chunks = [profile_chunk(RawChunk, start=NOON + 10 * i * SECOND, one_jvm=True) for i in (0, 1)]
    for chunk, method, count in zip(chunks, (CHECKOUT, MAIN), (3, 1), strict=True):
        chunk.define("jdk.types.StackTrace", 1, stack(method))
        sample(chunk, count, Key(1))
    return joined(*chunks)


def two_loaders():
    chunk = sample(profile_chunk(RawChunk), 3, stack(CHECKOUT, loader="one"))
    return joined(sample(chunk, 1, stack(CHECKOUT, loader="two")))


def strings():
    chunk = RawChunk()
    chunk.event_type("test.Text", "Text", START, Field("kind", STRING), Field("text", STRING))
    chunk.define(STRING, 0, "key zero")
    for kind, text in [
        ("null", None),
        ("empty", b"\1"),
        ("pooled", Key(0)),
        ("UTF-8", "grüße"),
        ("UTF-16", b"\4\4" + b"".join(map(varint, [0xE9, 0xD83D, 0xDE00, 0xD83D]))),
        ("Latin-1", b"\5\3\xe9t\xe9"),
        ("modified", utf8(b"\xed\xa0\xbd\xed\xb8\x80 \xc0\x80")),
        ("cut", utf8("世界".encode()[:-1])),
        ("hostile", "\x1b[2J\x07\u202ea\tb\r\nc\x9b"),
    ]:
        chunk.add("test.Text", kind=kind, text=text)
    return joined(chunk)


def string_of_an_earlier_chunk():
    chunks = [RawChunk(start=NOON + 10 * i * SECOND, version=(2, 0)) for i in range(3)]
    for chunk in chunks:
        chunk.event_type("test.Text", "Text", START, Field("text", STRING))
    chunks[0].define(STRING, 5, "defined two chunks ago")
    chunks[2].add("test.Text", startTime=9 * SECOND, text=Key(5))
    return joined(*chunks)


def changing_types():
    old, new = Chunk(), Chunk(start=NOON + 10 * SECOND)
    old.event_type("app.Order", "Order", START, Field("id", "int"), Field("price"))
    old.add("app.Order", id=1, price=100)
    price = annotated("price", Timespan="SECONDS")
    new.event_type("app.Order", "Order", Field("coupon", STRING), price, Field("id", "int"), START)
    new.add("app.Order", id=2, coupon="SPRING", price=3)
    new.event_type("other.Order", None, START)
    return joined(old, new)


def structures():
    chunk = Chunk()
    chunk.declare(
        "test.Space",
        [
            annotated("start", "Start", MemoryAddress=True),
            annotated("size", "Size", DataAmount="BYTES"),
        ],
    )
    chunk.event_type(
        "test.Heap",
        "Heap",
        START,
        Field("space", "test.Space", "Space"),
        Field("ages", "int", array=True),
        annotated("big", Unsigned=True),
        annotated("small", type="byte", Unsigned=True),
        THREAD,
        Experimental=True,
    )
    chunk.add(
        "test.Heap",
        space={"start": 0xABC, "size": 1280},
        ages=[1, -2, 3000],
        big=-1,
        small=200,
        eventThread=thread("gc", 9, java=False),
    )
    return joined(chunk)


def type_within_itself():
    chunk = profile_chunk(RawChunk)
    chunk.declare("test.Loop", [Field("inner", "test.Loop")])
    return joined(chunk)


def empty_file():
    return b""


def text_file():
    return b"This is no recording.\n" * 10


def gzip_file():
    return b"\x1f\x8b\x08" + bytes(100)


def oracle_jdk_8():
    return b"FLR\0\0\0\0\x09" + bytes(100)


if __name__ == "__main__":
    WRITER[:] = sys.argv[3:] or WRITER
    Path(sys.argv[2]).write_bytes(globals()[sys.argv[1]]())
