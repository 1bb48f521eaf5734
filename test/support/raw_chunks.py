"""Chunks byte by byte, only for what our writer does not write: damage, keys with no constant,
the encodings of other writers, and chunks that grow."""

import struct
from dataclasses import dataclass
from hashlib import sha256

from support.chunks import INTEGER_BITS, SECOND, STRING, Chunk


def varint(number):
    number &= 2**64 - 1
    out = bytearray()
    while number > 0x7F and len(out) < 8:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def padded(number):
    """A varint of four bytes, whatever its value."""
    return bytes([*(number >> shift & 0x7F | 0x80 for shift in (0, 7, 14)), number >> 21])


def record(type_id, payload):
    body = varint(type_id) + payload
    return padded(len(body) + 4) + body


def utf8(data):
    return b"\3" + varint(len(data)) + data


@dataclass(frozen=True)
class Key:
    """A reference to a pool entry, which need not exist."""

    key: int


class RawChunk(Chunk):
    """A value can also be a Key, or bytes that are stored as they are."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.pools = {}

    def add(self, name, /, **values):
        self.events.append(record(self.id_of(name), self.encode(name, values)))

    def define(self, type_name, key, value):
        self.pools.setdefault(type_name, {})[key] = self.encode(type_name, value)

    def reference(self, type_name, value):
        if value is None or isinstance(value, Key):
            return varint(value.key if value else 0)
        # Large, so that keys take nine bytes and are no small indices.
        key = 2**63 | int.from_bytes(sha256(repr(value).encode()).digest()[:8], "big")
        key = value["osThreadId"] - 1000 if type_name == "java.lang.Thread" else key
        if key not in self.pools.get(type_name, {}):
            self.define(type_name, key, value)
        return varint(key)

    def encode(self, type_name, value):
        if isinstance(value, bytes):
            return value
        if type_name in INTEGER_BITS:
            return varint((value or 0) % 2 ** INTEGER_BITS[type_name])
        if type_name in ("boolean", "byte"):
            return bytes([(value or 0) % 256])
        if type_name in ("float", "double"):
            return struct.pack(">" + type_name[0], value or 0)
        if type_name == STRING:
            if isinstance(value, Key):
                return b"\2" + varint(value.key)
            return {None: b"\0", "": b"\1"}.get(value) or utf8(value.encode())
        fields, _, attributes = self.types[type_name]
        if "simpleType" in attributes:
            value = {fields[0].name: value}
        return b"".join(self.encode_field(one, value.get(one.name)) for one in fields)

    def encode_field(self, one, value):
        value = self.on_the_clock(one, value)
        single = self.reference if one.pooled else self.encode
        if one.array:
            return varint(len(value)) + b"".join(single(one.type, item) for item in value)
        return single(one.type, value)

    def metadata(self):
        strings = {}

        def element(name, attributes, children=()):
            index = [name, *(str(part) for pair in attributes.items() for part in pair)]
            name, *pairs = (varint(strings.setdefault(text, len(strings))) for text in index)
            return (
                name
                + varint(len(attributes))
                + b"".join(pairs)
                + varint(len(children))
                + b"".join(children)
            )

        def annotation_elements(annotations):
            return [
                element(
                    "annotation",
                    {"class": self.id_of(f"jdk.jfr.{name}")}
                    | ({} if value is True else {"value": value}),
                )
                for name, value in annotations.items()
            ]

        def field_element(one):
            attributes = {"name": one.name, "class": self.id_of(one.type)}
            attributes |= {"constantPool": "true"} if one.pooled else {}
            attributes |= {"dimension": 1} if one.array else {}
            label = {"Label": one.label} if one.label else {}
            return element("field", attributes, annotation_elements(label | one.annotations))

        classes = [
            element(
                "class",
                {"id": self.id_of(name), "name": name, **attributes},
                [*map(field_element, fields), *annotation_elements(annotations)],
            )
            for name, (fields, annotations, attributes) in self.types.items()
        ]
        region = element("region", {"locale": "en", "gmtOffset": 0})
        root = element("root", {}, [element("metadata", {}, classes), region])
        table = varint(len(strings)) + b"".join(utf8(text.encode()) for text in strings)
        return record(0, varint(0) * 2 + varint(self.start) + table + root)

    def checkpoint(self, pools, delta=0):
        content = b"".join(
            varint(self.id_of(name))
            + varint(len(entries))
            + b"".join(varint(key) + value for key, value in entries.items())
            for name, entries in pools.items()
        )
        return record(1, varint(0) * 2 + varint(delta) + b"\1" + varint(len(pools)) + content)

    def header(self, size, checkpoint_at, metadata_at):
        numbers = (size, checkpoint_at, metadata_at, self.start, self.length, self.ticks, SECOND)
        return b"FLR\0" + struct.pack(">HH7qBBH", *self.version, *numbers, self.state, 0, 1)

    def __bytes__(self):
        events, metadata = b"".join(self.events), self.metadata()
        checkpoint = self.checkpoint(self.pools)
        checkpoint_at = 68 + len(events)
        metadata_at = checkpoint_at + len(checkpoint)
        header = self.header(metadata_at + len(metadata), checkpoint_at, metadata_at)
        return header + events + checkpoint + metadata


class GrowingChunk(RawChunk):
    """It is written flush by flush, as by JDK 14 and later."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.body = b""
        self.checkpoint_at = None
        self.written = set()

    def add_checkpoint(self, pools):
        at = 68 + len(self.body)
        self.body += self.checkpoint(pools, (self.checkpoint_at or at) - at)
        self.checkpoint_at = at

    def flushed(self, last=False):
        """Appends what is new, and gives all of the chunk so far."""
        self.body += b"".join(self.events)
        self.events = []
        # Stack traces get a checkpoint of their own, as in HotSpot.
        for traces in (True, False):
            new = {
                name: {
                    key: value for key, value in entries.items() if (name, key) not in self.written
                }
                for name, entries in self.pools.items()
                if name.endswith("StackTrace") == traces
            }
            self.written |= {(name, key) for name, entries in new.items() for key in entries}
            self.add_checkpoint(new)
        metadata_at = 68 + len(self.body)
        self.body += self.metadata()
        self.state = 0 if last else 1
        return self.header(68 + len(self.body), self.checkpoint_at, metadata_at) + self.body
