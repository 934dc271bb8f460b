#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "export/csv.hpp"

namespace ww {

enum class Table : uint8_t { threads, warps, blocks, barriers, values, data, waits };

/// Whether its rows come from a launch's values, and not from its events.
constexpr bool needs_values(Table table) { return table == Table::values || table == Table::data; }

std::string_view to_string(Table table);

/// In the enum's order.
std::vector<std::string> table_names();

/// A header, and a row for each record of each launch. docs/slides.md lists the columns.
void write_table(Table table, const std::vector<const Analysis*>& launches, const Sink& sink);

}  // namespace ww
