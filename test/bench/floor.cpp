// The least that any reader must do: find where each record of a sound file starts. Prints their
// number.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdio>

#include "parser/format/byte_reader.h"
#include "parser/format/chunk_header.h"

int main(int argc, char** argv) {
  using jfrview::ByteReader;
  const int fd = argc == 2 ? open(argv[1], O_RDONLY | O_CLOEXEC) : -1;
  struct stat info{};
  if (fd < 0 || fstat(fd, &info) != 0) return 1;
  const auto size = static_cast<size_t>(info.st_size);
  const void* pages = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
  if (pages == MAP_FAILED) return 1;
  size_t records = 0;
  for (ByteReader file({static_cast<const uint8_t*>(pages), size}); file.left() > 0;) {
    const std::span<const uint8_t> chunk =
        file.Take(ByteReader(file.rest().subspan(8)).BigEndian(8));
    for (size_t at = jfrview::ChunkHeader::kSize; at < chunk.size(); ++records)
      at += chunk[at] < 0x80 ? chunk[at] : ByteReader(chunk.subspan(at)).Varint();
  }
  std::printf("%zu\n", records);
}
