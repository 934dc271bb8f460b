#pragma once

#include <array>

#include "analysis/analysis.hpp"
#include "export/csv.hpp"

namespace ww {

enum class Table : uint8_t { threads, warps, blocks, barriers };

inline constexpr std::array<std::string_view, 4> kTableNames{"threads", "warps", "blocks", "barriers"};

/// A header, and a row for each record of each launch. docs/slides.md lists the columns.
void write_table(Table table, const std::vector<const Analysis*>& launches, const Sink& sink);

}  // namespace ww
