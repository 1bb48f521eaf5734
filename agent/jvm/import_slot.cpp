#include "agent/jvm/import_slot.h"

#include <elf.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <span>

#include "base/file.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers.
namespace jfrview {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kJumpSlot = R_X86_64_JUMP_SLOT;
constexpr uint32_t kGlobalData = R_X86_64_GLOB_DAT;
#elif defined(__aarch64__)
constexpr uint32_t kJumpSlot = R_AARCH64_JUMP_SLOT;
constexpr uint32_t kGlobalData = R_AARCH64_GLOB_DAT;
#else
#error "The agent knows the relocations of x86-64 and AArch64 only"
#endif

struct Library {
  uintptr_t base = 0;
  std::span<const Elf64_Phdr> segments;

  const Elf64_Phdr* SegmentAt(uint32_t type, uintptr_t address) const {
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type == type && address - (base + segment.p_vaddr) < segment.p_memsz)
        return &segment;
    }
    return nullptr;
  }

  uint64_t DynamicValue(int64_t tag) const {
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type != PT_DYNAMIC) continue;
      const auto* entry = reinterpret_cast<const Elf64_Dyn*>(base + segment.p_vaddr);
      for (; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
      }
    }
    return 0;
  }

  template <typename Item>
  const Item* DynamicTable(int64_t tag) const {
    const uint64_t value = DynamicValue(tag);
    if (value == 0) return nullptr;
    // glibc has made these addresses absolute; other loaders leave them relative.
    return reinterpret_cast<const Item*>(value < base ? base + value : value);
  }
};

Library LibraryAt(const void* address) {
  struct Search {
    uintptr_t address;
    Library found;
  } search{reinterpret_cast<uintptr_t>(address), {}};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* data) {
        auto* wanted = static_cast<Search*>(data);
        const Library library{info->dlpi_addr, {info->dlpi_phdr, info->dlpi_phnum}};
        if (library.SegmentAt(PT_LOAD, wanted->address) == nullptr) return 0;
        wanted->found = library;
        return 1;
      },
      &search);
  return search.found;
}

Status Overwrite(const Library& library, uintptr_t slot, void* replacement) {
  const auto page_size = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  void* page = reinterpret_cast<void*>(slot - slot % page_size);
  // The loader protects only whole pages: a last, partial one stays writable and must remain so.
  const Elf64_Phdr* relro = library.SegmentAt(PT_GNU_RELRO, slot);
  const bool read_only =
      relro != nullptr &&
      slot / page_size < (library.base + relro->p_vaddr + relro->p_memsz) / page_size;
  const Elf64_Phdr* segment = library.SegmentAt(PT_LOAD, slot);
  if (segment == nullptr || (segment->p_flags & PF_W) == 0) {
    return absl::UnavailableError("its import table is not in a data segment");
  }
  if (read_only && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) {
    return absl::UnavailableError("its import table cannot be made writable: " + LastSystemError());
  }
  std::atomic_ref(*reinterpret_cast<void**>(slot)).store(replacement);
  if (read_only) mprotect(page, page_size, PROT_READ);
  return OkStatus();
}

}  // namespace

Status RedirectImport(const void* address_in_library, std::string_view symbol, void* replacement) {
  const Library library = LibraryAt(address_in_library);
  const auto* symbols = library.DynamicTable<Elf64_Sym>(DT_SYMTAB);
  const auto* names = library.DynamicTable<char>(DT_STRTAB);
  bool found = false;
  // Which of the two tables has the slot depends on how the library was compiled.
  for (const auto& [table_tag, size_tag] :
       {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    const auto* table = library.DynamicTable<Elf64_Rela>(table_tag);
    if (table == nullptr || symbols == nullptr || names == nullptr) continue;
    for (const Elf64_Rela& entry :
         std::span(table, library.DynamicValue(size_tag) / sizeof *table)) {
      const uint32_t type = ELF64_R_TYPE(entry.r_info);
      if (type != kJumpSlot && type != kGlobalData) continue;
      if (symbol != names + symbols[ELF64_R_SYM(entry.r_info)].st_name) continue;
      RETURN_IF_ERROR(Overwrite(library, library.base + entry.r_offset, replacement));
      found = true;
    }
  }
  return found ? OkStatus() : absl::NotFoundError(fmt::format("it does not import {}", symbol));
}

}  // namespace jfrview
// NOLINTEND(performance-no-int-to-ptr)
