// export: Parquet tables.
#include "base/lists.h"
#include "tool/commands/commands.h"
#include "tool/commands/file_words.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/export/export_chunk.h"
#include "tool/export/jvm_ledger.h"
#include "tool/sources/jvm_choice.h"

namespace jfrview {
namespace {

class SourceExporter {
 public:
  SourceExporter(const Arguments& arguments, Budget& budget)
      : arguments_(arguments), budget_(budget) {}

  // A failure to write is Aborted, since no other source would fare better.
  Status Add(const std::string& word) {
    ASSIGN_OR_RETURN(const Source source, OpenForTool({&word, 1}, {}, budget_));
    ASSIGN_OR_RETURN(auto jvms, IdentifyJvms(source, catalog_, budget_));
    for (auto& [number, jvm] : jvms) {
      if (!arguments_.service.empty()) jvm = {arguments_.service, jvm.host, jvm.run, false};
      if (!arguments_.host.empty()) jvm.host = arguments_.host;
    }
    return WithScan(source, arguments_.request, budget_, [&](Scan& scan) {
      RETURN_IF_ERROR(RequireData(scan));
      PrintNotes(arguments_.filter.UnknownNames(scan.metadata()));
      RETURN_IF_ERROR(scan.ForEachWhole("Exporting", [&](Chunk& chunk) {
        // A store rewrites those as time goes on.
        return chunk.header().is_summary() ? OkStatus() : Add(chunk, jvms[chunk.origin().jvm]);
      }));
      for (const Notes& notes : {scan.notes(), source.notes})
        has_left_out_ |= std::ranges::count(notes, NoteCode::kDamaged, &Note::code) != 0;
      return OkStatus();
    });
  }

  void Report() const {
    if (!folder_) return;
    Narrate(fmt::format("Wrote {} events in {} files, and {} new stacks, to {}\n", counts_.events,
                        counts_.files, counts_.stacks, Printable(arguments_.output_directory)));
    if (counts_.kept_files != 0) {
      PrintNotes({{NoteCode::kRepeated,
                   fmt::format("{} files were kept, since they have more of the same chunks.",
                               counts_.kept_files)}});
    }
    if (lacks_host_)
      PrintNotes({{NoteCode::kRemark, "A recording does not tell its host. Give it with --host."}});
  }

  bool has_left_out() const { return has_left_out_; }

 private:
  Status Add(Chunk& chunk, JvmIdentity& jvm) {
    if (!folder_) {
      StatusOr<ExportFolder> opened = ExportFolder::Open(arguments_.output_directory);
      if (!opened.ok()) return absl::AbortedError(opened.status().message());
      folder_ = *std::move(opened);
    }
    Status status =
        folder_->WhileLocked([&] { return JvmLedger(folder_->path(), jvm).Reconcile(jvm); });
    lacks_host_ |= jvm.host.empty();
    if (status.ok())
      status = ExportChunk(chunk, jvm, arguments_.filter, budget_, *folder_, counts_);
    if (!absl::IsOutOfRange(status))
      return status.ok() ? status : absl::AbortedError(status.message());
    PrintNotes({LeftOut(DataError("{}: {}", chunk.location().Describe(), status.message()))});
    has_left_out_ = true;
    return OkStatus();
  }

  const Arguments& arguments_;
  Budget& budget_;
  const Catalog catalog_ = Catalog::Builtin();
  std::optional<ExportFolder> folder_;
  ExportCounts counts_;
  bool lacks_host_ = false;
  bool has_left_out_ = false;
};

}  // namespace

Status RunExport(Arguments& arguments, Budget& budget) {
  if (arguments.output_directory.empty())
    return UsageError("export needs a directory, as in: jfrview export --output tables app.jfr");
  ASSIGN_OR_RETURN(const std::vector<ChosenSource> sources, RequireSources(arguments.positional));
  SourceExporter exporter(arguments, budget);
  size_t failed = 0;
  size_t tried = 0;
  for (const ChosenSource& source : sources) {
    if (!source.lack.ok()) {
      PrintNotes({NoteOfLack(source)});
      continue;
    }
    ++tried;
    Status status = exporter.Add(source.word);
    if (absl::IsAborted(status)) return DataError("{}", status.message());
    if (status.ok()) continue;
    if (sources.size() == 1 || IsUsageError(status)) return status;
    PrintError(status);
    ++failed;
  }
  exporter.Report();
  if (tried == 0) return DataError("no JVM has data to export");
  if (failed != 0) return DataError("{} of {} sources were not exported", failed, tried);
  return exporter.has_left_out() ? DataError("some of the data was not exported") : OkStatus();
}

}  // namespace jfrview
