// How the columns and names of a sheet are shown.
#pragma once

#include "views/result/sheet.h"

namespace jfrview {

// Two threads, or classes of two loaders, can have one name. Their rows must not look alike.
void QualifyDuplicateNames(Table& table);

Status ApplyStyles(const View& view, const Select& query, Sheet& sheet);

// The JDK's views and tables of events write a port as 8,080.
bool HasJdkLayout(const View& view);
void MarkIdentifiers(Sheet& sheet);

}  // namespace jfrview
