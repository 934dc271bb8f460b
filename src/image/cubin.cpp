// A cubin has two tables of lines: from its machine code to the source, and from its machine code to the PTX.
#include "image/cubin.hpp"

#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "debug/image.hpp"
#include "image/elf_file.hpp"

namespace ww::image {
namespace {

/// A relocatable one's name ends in a number. One that was linked from several is passed over, for its parts.
std::string_view ptx_section(const ElfFile& cubin) { return cubin.only_section_like(".nv_debug_ptx_txt"); }

using Place = std::pair<std::string, int>;

Place place_of_row(Dwarf_Line* row) {
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    Place place{file != nullptr ? file : "", 0};
    dwarf_lineno(row, &place.second);
    return place;
}

/// By address, the place of the code from there on.
std::map<uint64_t, Place> line_table(const ElfFile& cubin, std::string_view section, const IsOwnFile& is_own) {
    const std::string object = debug::object_file({{".debug_line", cubin.relocated(section)}});
    const ElfFile alone(object);
    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin_elf(alone.handle(), DWARF_C_READ, nullptr),
                                                        dwarf_end);
    std::map<uint64_t, Place> table;
    Dwarf_CU* unit = nullptr;
    Dwarf_Lines* rows = nullptr;
    size_t count = 0;
    for (Dwarf_Off at = 0; dwarf_next_lines(dwarf.get(), at, &at, &unit, nullptr, nullptr, &rows, &count) == 0;) {
        for (size_t i = 0; i < count; ++i) {
            Dwarf_Line* row = dwarf_onesrcline(rows, i);
            Dwarf_Addr address = 0;
            bool is_end = false;
            if (dwarf_lineaddr(row, &address) != 0 || dwarf_lineendsequence(row, &is_end) != 0 || is_end) continue;
            // A row's context comes before it, so there are no more steps outwards than rows.
            for (size_t step = 0;
                 step < i && dwarf_linecontext(rows, row) != nullptr && !is_own(place_of_row(row).first); ++step)
                row = dwarf_linecontext(rows, row);
            table[address] = place_of_row(row);
        }
    }
    return table;
}

}  // namespace

bool cubin_has_ptx(std::string_view cubin) { return !ptx_section(ElfFile(cubin)).empty(); }

std::string ptx_in_cubin(std::string_view cubin, const IsOwnFile& is_own) {
    const ElfFile file(cubin);
    if (ptx_section(file).empty()) return {};
    const std::vector<std::string_view> lines = split(ptx_section(file), '\0');
    const std::map<uint64_t, Place> sources = line_table(file, ".debug_line", is_own);

    // Each .loc has left an empty line. The instructions up to the next one vote on what it said.
    std::map<size_t, std::map<Place, int>> votes;
    for (const auto& [address, in_ptx] : line_table(file, ".nv_debug_line_sass", is_own)) {
        const auto source = sources.upper_bound(address);
        auto line = static_cast<size_t>(in_ptx.second - 1);
        if (source == sources.begin() || line >= lines.size() || !trim(lines[line]).ends_with(';')) continue;
        while (line > 0 && !lines[line].empty() && !lines[line].ends_with('{')) --line;
        if (lines[line].empty()) ++votes[line][std::prev(source)->second];
    }

    std::string text;
    std::string files;
    std::map<std::string, size_t> numbers;
    for (size_t line = 0; line < lines.size(); ++line) {
        // The sections that a debug build needs are gone.
        text +=
            lines[line].starts_with(".target") ? replace_all(std::string(lines[line]), ", debug", "") : lines[line];
        if (const auto found = votes.find(line); found != votes.end()) {
            const Place& place =
                std::ranges::max_element(found->second, {}, &std::pair<const Place, int>::second)->first;
            const auto [number, is_new] = numbers.try_emplace(place.first, numbers.size() + 1);
            if (is_new)
                files += fmt::format(".file {} \"{}\"\n", number->second,
                                     replace_all(replace_all(place.first, "\\", "\\\\"), "\"", "\\\""));
            text += fmt::format(".loc {} {} 0", number->second, place.second);
        }
        text += '\n';
    }
    return text + files;
}

}  // namespace ww::image
