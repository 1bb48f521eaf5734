// What each command does. command_table.cpp lists them.
#pragma once

#include "base/budget.h"
#include "tool/commands/arguments.h"

namespace jfrview {

// Aborted if a finding is as bad as --fail-on says.
Status RunTriage(Arguments& arguments, Budget& budget);
Status RunView(Arguments& arguments, Budget& budget);
Status RunFlame(Arguments& arguments, Budget& budget);
Status RunReport(Arguments& arguments, Budget& budget);
Status RunQuery(Arguments& arguments, Budget& budget);
Status RunPrint(Arguments& arguments, Budget& budget);
Status RunSummary(Arguments& arguments, Budget& budget);
Status RunMetadata(Arguments& arguments, Budget& budget);
Status RunFollow(Arguments& arguments, Budget& budget);
Status RunWatch(Arguments& arguments, Budget& budget);
Status RunScrub(Arguments& arguments, Budget& budget);
Status RunAssemble(Arguments& arguments, Budget& budget);
Status RunDisassemble(Arguments& arguments, Budget& budget);
Status RunExport(Arguments& arguments, Budget& budget);
Status RunMetrics(Arguments& arguments, Budget& budget);
Status RunServe(Arguments& arguments, Budget& budget);
Status RunMcp(Arguments& arguments, Budget& budget);
Status RunList(Arguments& arguments, Budget& budget);
Status RunRecord(Arguments& arguments, Budget& budget);
Status RunAttach(Arguments& arguments, Budget& budget);

}  // namespace jfrview
