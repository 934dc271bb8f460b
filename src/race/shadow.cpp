#include "race/shadow.hpp"

#include <utility>

namespace ww::race {

bool Shadow::Page::has_print(uint32_t cell, uint16_t print) const {
    if (prints.empty()) return false;
    if (cell_bytes == 1) return prints[cell] == static_cast<uint8_t>(print);
    return (prints[size_t{2} * cell] | prints[size_t{2} * cell + 1] << 8) == print;
}

void Shadow::set_print(Page& page, uint32_t cell, uint16_t print) {
    const size_t width = page.cell_bytes == 1 ? 1 : 2;
    if (page.prints.empty()) {
        page.prints.resize(page.cells() * width);
        bytes_ += page.prints.size();
    }
    page.prints[cell * width] = static_cast<uint8_t>(print);
    if (width == 2) page.prints[cell * width + 1] = static_cast<uint8_t>(print >> 8);
}

Shadow::Page& Shadow::page_for(uint64_t address, uint32_t bytes) {
    if (std::exchange(latest_number_, address / kPageBytes) != address / kPageBytes) {
        const auto [entry, is_new] = pages_.try_emplace(latest_number_, Page{bytes});
        if (is_new) bytes_ += sizeof(*entry);
        latest_ = &entry->second;
    }
    if (bytes < latest_->cell_bytes) narrow(*latest_, bytes);
    return *latest_;
}

void Shadow::narrow(Page& page, uint32_t cell_bytes) {
    Page wide = std::exchange(page, Page{cell_bytes});
    const uint32_t parts = wide.cell_bytes / cell_bytes;
    for (const Plane plane : {writer, sharer, other_sharer}) {
        if (wide.planes[plane].empty()) continue;
        for (uint32_t cell = 0; cell < page.cells(); ++cell) set(page, plane, cell, get(wide, plane, cell / parts));
        for (uint32_t line = 0; line < wide.cells() / kLineCells; ++line) set_line(wide, plane, line, {});
    }
    for (uint32_t cell = 0; !wide.prints.empty() && cell < page.cells(); ++cell) {
        const size_t at = size_t{2} * (cell / parts);
        set_print(page, cell, static_cast<uint16_t>(wide.prints[at] | wide.prints[at + 1] << 8));
    }
    bytes_ -= wide.prints.size();
}

void Shadow::set_line(Page& page, Plane plane, uint32_t number, Line line) {
    const Line old = page.line(plane, number);
    if (old == line) return;
    std::vector<Line>& lines = page.planes[plane];
    const size_t count = page.cells() / kLineCells;
    if (old.step == Line::kListed) spare_lists_.push_back(old.first);
    if (old == Line{} && page.used_lines[plane]++ == 0) {
        lines.resize(count);
        bytes_ += count * sizeof(Line);
    }
    lines[number] = line;
    if (line == Line{} && --page.used_lines[plane] == 0) {
        lines = std::vector<Line>();
        bytes_ -= count * sizeof(Line);
    }
}

void Shadow::set(Page& page, Plane plane, uint32_t cell, Stamp stamp) {
    if (get(page, plane, cell) == stamp) return;
    const uint32_t number = cell / kLineCells;
    const uint32_t place = cell % kLineCells;
    Line line = page.line(plane, number);
    if (line.step != Line::kListed) {
        if (spare_lists_.empty()) {
            spare_lists_.push_back(static_cast<uint32_t>(lists_.size()));
            lists_.emplace_back();
        }
        List& list = lists_[spare_lists_.back()];
        for (uint32_t i = 0; i < kLineCells; ++i) list[i] = line.first + i * line.step;
        line = {spare_lists_.back(), Line::kListed};
        spare_lists_.pop_back();
        set_line(page, plane, number, line);
    }
    List& list = lists_[line.first];
    list[place] = stamp;
    // A line is mostly filled from one end to the other.
    if (place != 0 && place != kLineCells - 1) return;
    const uint32_t step = list[1] - list[0];
    for (uint32_t i = 2; i < kLineCells; ++i) {
        if (list[i] != list[0] + i * step) return;
    }
    if (step != Line::kListed) set_line(page, plane, number, {list[0], step});
}

}  // namespace ww::race
