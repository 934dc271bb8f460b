#include "export/csv.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace ww {
namespace {

/// Spreadsheets in East Asian locales accept the full-width signs too.
bool starts_formula(std::string_view text) {
    constexpr std::array<std::string_view, 8> kSigns{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\""), text.size()));
    return std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.starts_with(sign); });
}

}  // namespace

std::string csv_cell(std::string_view text) {
    constexpr std::string_view kSeparators = ";\t\r\n";
    std::string cell = text.starts_with('\t') || text.starts_with('\r') || starts_formula(text) ? "'" : "";
    for (size_t i = 0; i < text.size(); ++i) {
        cell += text[i];
        if (kSeparators.find(text[i]) != std::string_view::npos && starts_formula(text.substr(i + 1))) cell += '\'';
    }
    if (cell.find_first_of(",\";\t\r\n") == std::string::npos) return cell;
    return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

}  // namespace ww
