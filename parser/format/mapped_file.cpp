#include "parser/format/mapped_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <tuple>

namespace jfrview {
namespace {

class FileMapping;
// Only the thread that has made a mapping reads it.
thread_local FileMapping* mapping_of_thread = nullptr;

class FileMapping final : public Mapping {
 public:
  FileMapping(uint8_t* pages, size_t length, std::span<const uint8_t> bytes)
      : pages_(pages), length_(length), bytes_(bytes) {
    mapping_of_thread = this;
  }
  ~FileMapping() override {
    mapping_of_thread = nullptr;
    munmap(pages_, length_);
  }

  std::span<const uint8_t> bytes() const override { return bytes_; }
  bool has_failed() const override { return failed_ != 0; }

  // False if `address` is none of its own.
  bool TurnToZeros(const void* address) {
    if (address < pages_ || address >= pages_ + length_) return false;
    failed_ = 1;
    return mmap(pages_, length_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
           MAP_FAILED;
  }

 private:
  uint8_t* pages_;
  size_t length_;
  std::span<const uint8_t> bytes_;
  volatile std::sig_atomic_t failed_ = 0;
};

void OnBusError(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (mapping_of_thread != nullptr && mapping_of_thread->TurnToZeros(info->si_addr)) return;
  std::ignore = std::signal(SIGBUS, SIG_DFL);
  std::ignore = std::raise(SIGBUS);
}

bool CatchBusErrors() {
  struct sigaction action{};
  action.sa_sigaction = OnBusError;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGBUS, &action, nullptr) == 0;
}

}  // namespace

std::unique_ptr<Mapping> MapFile(const File& file, uint64_t offset, uint64_t size) {
  // Mapped pages count as the tool's memory. Below the least, copying is quicker.
  constexpr uint64_t kLeast = 256 << 10;
  constexpr uint64_t kMost = 20 << 20;
  if (size < kLeast || size > kMost || mapping_of_thread != nullptr) return nullptr;
  static std::atomic<bool> is_safe = CatchBusErrors();
  if (!is_safe) return nullptr;
  // An empty page follows, since the padding can lie past the file's last.
  const auto page_size = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const uint64_t before = offset % page_size;
  const size_t length = before + size + page_size;
  void* room = mmap(nullptr, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return nullptr;
  auto* pages = static_cast<uint8_t*>(room);
  if (mmap(pages, before + size, PROT_READ, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file.fd(),
           static_cast<off_t>(offset - before)) != MAP_FAILED)
    return std::make_unique<FileMapping>(pages, length, std::span(pages + before, size));
  // The failure can leave a hole that another thread takes, so the room is not given back.
  is_safe = false;
  return nullptr;
}

}  // namespace jfrview
