// assemble and disassemble, which copy whole chunks.
#include <sys/stat.h>

#include <climits>

#include "base/output_file.h"
#include "parser/recording/chunk_copies.h"
#include "tool/commands/commands.h"
#include "tool/commands/file_words.h"
#include "tool/commands/source_window.h"
#include "tool/sources/process.h"

namespace jfrview {
namespace {

using ChunkList = std::vector<const ChunkLocation*>;

uint64_t SizeOf(const ChunkList& chunks) {
  uint64_t size = 0;
  for (const ChunkLocation* chunk : chunks) size += chunk->header.size;
  return size;
}

ChunkList ChunksToCopy(const Scan& scan) {
  ChunkList chunks;
  for (const size_t index : InStoredOrder(scan.recording().chunks, scan.window()))
    chunks.push_back(&scan.recording().chunks[index]);
  return chunks;
}

Status WriteChunks(const ChunkList& chunks, const std::string& path,
                   absl::FunctionRef<void(uint64_t)> on_copied) {
  ASSIGN_OR_RETURN(OutputFile output, OutputFile::Create(path, SizeOf(chunks)));
  for (const ChunkLocation* chunk : chunks) {
    RETURN_IF_ERROR(CopyChunk(SoundestCopy(*chunk, Budget()),
                              [&](std::string_view bytes) { return output.Write(bytes); }));
    on_copied(chunk->header.size);
  }
  return output.Commit();
}

std::vector<ChunkList> SplitIntoFiles(const ChunkList& chunks, size_t max_chunks,
                                      uint64_t max_size) {
  std::vector<ChunkList> files;
  uint64_t size = 0;
  for (const ChunkLocation* chunk : chunks) {
    if (files.empty() || files.back().size() == max_chunks ||
        size + chunk->header.size > max_size) {
      files.emplace_back();
      size = 0;
    }
    files.back().push_back(chunk);
    size += chunk->header.size;
  }
  return files;
}

std::string StemOf(std::string_view source) {
  if (source == "-") return "stdin";
  const std::string_view stem = WithoutRecordingEndings(FileNameOf(WithoutTrailingSlashes(source)));
  return stem.find_first_not_of('.') == std::string_view::npos ? "recording" : std::string(stem);
}

Status WriteParts(const std::vector<ChunkList>& files, const std::string& prefix, uint64_t total,
                  const Budget& budget) {
  std::vector<std::string> paths;
  for (size_t i = 0; i < files.size(); ++i) {
    paths.push_back(
        fmt::format("{}_{:0{}}.jfr", prefix, i, std::to_string(files.size() - 1).size()));
    if (struct stat info{}; lstat(paths.back().c_str(), &info) == 0)
      return DataError("cannot write {}: it already exists", paths.back());
  }
  uint64_t done = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    Narrate(fmt::format("Writing {} ... {}\n", paths[i], SizeOf(files[i])));
    Status written = WriteChunks(files[i], paths[i], [&](uint64_t size) {
      budget.ReportProgress("Writing", done += size, total);
    });
    if (written.ok()) continue;
    // Some of the parts would pass for all.
    while (i-- > 0) unlink(paths[i].c_str());
    return written;
  }
  return OkStatus();
}

}  // namespace

Status RunAssemble(Arguments& arguments, Budget& budget) {
  ASSIGN_OR_RETURN(const std::string target, TakeTarget(arguments));
  // What led to a hang is what is to be saved, however long ago that was.
  arguments.request.from_end_of_data = true;
  return WithScan(arguments.positional, arguments.request, budget, [&](Scan& scan) {
    RETURN_IF_ERROR(RequireData(scan));
    const ChunkList chunks = ChunksToCopy(scan);
    std::string story = "\nAssembling files... \n\n";
    for (size_t i = 0; i < chunks.size(); ++i) {
      if (i == 0 || chunks[i]->path != chunks[i - 1]->path)
        story += fmt::format(" {}\n", AbsolutePath(chunks[i]->path));
    }
    uint64_t done = 0;
    const uint64_t total = SizeOf(chunks);
    RETURN_IF_ERROR(WriteChunks(chunks, target, [&](uint64_t size) {
      budget.ReportProgress("Writing", done += size, total);
    }));
    Narrate(story + "\nFinished.\n");
    return OkStatus();
  });
}

Status RunDisassemble(Arguments& arguments, Budget& budget) {
  constexpr int kDefaultMaxChunks = 5;
  if (arguments.output_directory.empty()) arguments.output_directory = ".";
  const std::string directory =
      AbsolutePath(std::string(WithoutTrailingSlashes(arguments.output_directory)));
  RETURN_IF_ERROR(ListDirectory(directory).status());
  return WithScan(arguments.positional, arguments.request, budget, [&](Scan& scan) {
    RETURN_IF_ERROR(RequireData(scan));
    const ChunkList chunks = ChunksToCopy(scan);
    const std::string& source = arguments.positional.front();
    const std::optional<uint64_t> max_size = arguments.max_file_size;
    const size_t max_chunks = arguments.max_chunks.value_or(max_size ? INT_MAX : kDefaultMaxChunks);
    Narrate(fmt::format("\nExamining recording {} ...\n",
                        source == "-" || PidIn(source) ? source : AbsolutePath(source)));
    if (max_size && !arguments.max_chunks && SizeOf(chunks) <= *max_size) {
      Narrate(fmt::format("\nFile size ({}) does not exceed max size ({})\n", SizeOf(chunks),
                          *max_size));
      return OkStatus();
    }
    if (!max_size && chunks.size() <= max_chunks) {
      return DataError(
          "there is nothing to split: the number of chunks, {}, is within --max-chunks {}",
          chunks.size(), max_chunks);
    }
    const std::vector<ChunkList> files =
        SplitIntoFiles(chunks, max_chunks, max_size.value_or(UINT64_MAX));
    Narrate(
        fmt::format("\nFile consists of {} chunks. The recording will be split into {} files\n\n",
                    chunks.size(), files.size()));
    return WriteParts(files, fmt::format("{}/{}", directory, StemOf(source)), SizeOf(chunks),
                      budget);
  });
}

}  // namespace jfrview
