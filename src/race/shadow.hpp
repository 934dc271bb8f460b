#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

namespace ww::race {

/// Who has used each cell of memory. Pages are made when first touched, with cells as wide as their narrowest
/// access. Neighbouring cells whose stamps rise evenly, as they do when neighbouring threads use them, take only
/// two words between them.
class Shadow {
public:
    /// 0 for nobody.
    using Stamp = uint32_t;
    /// The latest plain store, and two of the loads and atomics that nothing has come after.
    enum Plane : uint8_t { writer, sharer, other_sharer };

    static constexpr uint32_t kPageBytes = 4096;
    static constexpr uint32_t kLineCells = 16;

    /// The stamps of kLineCells cells.
    struct Line {
        static constexpr uint32_t kListed = 0x80000000;

        Stamp first = 0;    ///< if they are listed, the number of the list
        uint32_t step = 0;  ///< modulo 2^32, or kListed

        bool operator==(const Line&) const = default;
    };

    struct Page {
        uint32_t cell_bytes = 0;
        std::array<std::vector<Line>, 3> planes;  ///< one in which nobody is has no lines
        std::array<uint16_t, 3> used_lines{};
        std::vector<uint8_t> prints;  ///< of what the writers stored: two bytes a cell, or one if that is its width

        uint32_t cells() const { return kPageBytes / cell_bytes; }
        Line line(Plane plane, uint32_t number) const {
            return planes[plane].empty() ? Line{} : planes[plane][number];
        }
        bool has_print(uint32_t cell, uint16_t print) const;
    };

    /// The page that holds `address`, with cells of at most `bytes`, which is a power of two.
    Page& page_for(uint64_t address, uint32_t bytes);

    Stamp get(const Page& page, Plane plane, uint32_t cell) const {
        const Line line = page.line(plane, cell / kLineCells);
        return line.step == Line::kListed ? lists_[line.first][cell % kLineCells]
                                          : line.first + cell % kLineCells * line.step;
    }
    void set(Page& page, Plane plane, uint32_t cell, Stamp stamp);
    void set_line(Page& page, Plane plane, uint32_t number, Line line);
    void set_print(Page& page, uint32_t cell, uint16_t print);

    uint64_t bytes() const { return bytes_ + lists_.size() * sizeof(List); }
    uint64_t covered_bytes() const { return pages_.size() * kPageBytes; }

private:
    using List = std::array<Stamp, kLineCells>;

    void narrow(Page& page, uint32_t cell_bytes);

    std::unordered_map<uint64_t, Page> pages_;
    uint64_t latest_number_ = UINT64_MAX;
    Page* latest_ = nullptr;
    std::deque<List> lists_;
    std::vector<uint32_t> spare_lists_;
    uint64_t bytes_ = 0;
};

}  // namespace ww::race
