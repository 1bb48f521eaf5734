// EPISODES, RISES and CHANGES, which look at the rows of a query as a series in time.
#pragma once

#include "query/tables/table_source.h"

namespace jfrview {

StatusOr<std::vector<Column>> EpisodeColumns(const std::vector<Column>& input);
Status ConvertEpisodes(Table& table, const TableContext& context, const Budget& budget);

StatusOr<std::vector<Column>> RiseColumns(const std::vector<Column>& input);
Status ConvertRises(Table& table, const TableContext& context, const Budget& budget);

StatusOr<std::vector<Column>> ChangeColumns(const std::vector<Column>& input);
Status ConvertChanges(Table& table, const TableContext& context, const Budget& budget);

}  // namespace jfrview
