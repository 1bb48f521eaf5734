"""A chunk that is written flush by flush, as by JDK 14 and later."""

from support.chunks import Chunk


class GrowingChunk(Chunk):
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
