#pragma once

#include "check/stage.hpp"

namespace ww::check {

/// What some blocks did with the memory that one pointer leads to.
struct Footprint {
    struct Range {
        uint64_t from = UINT64_MAX;
        uint64_t end = 0;

        bool empty() const { return from >= end; }
        void add(Range other) { *this = {std::min(from, other.from), std::max(end, other.end)}; }
    };

    Contents::Buffer* buffer = nullptr;
    Range read;                 ///< at addresses that did not come from memory
    uint64_t bytes_read = 0;    ///< some of them perhaps more than once
    bool reads_plainly = true;  ///< no data decides whether a thread reads
    uint64_t first_thread_read_end = 0;
    std::optional<checks::Witness> last_read;  ///< the highest by the launch's last thread
    std::vector<checks::Witness> first_reads;  ///< as `firsts` is for stores
    Range written;
    uint64_t bytes_written = 0;  ///< some of them perhaps more than once
    uint64_t writers = 0;        ///< threads
    bool is_plain = true;    ///< which elements are written depends on nothing but the threads' indices and bounds
    bool is_spread = false;  ///< the lanes of a warp write elements of their own
    bool first_thread_writes = false;
    std::array<bool, 3> last_thread_writes{};  ///< along each axis of the launch
    std::vector<checks::Witness> firsts;       ///< the first store of each of the first two blocks that have any
    checks::Witness highest;

    /// Of a later block.
    void add(const Footprint& other);
};

/// Whether the second block begins among the elements that the first one's threads take together.
bool blocks_overlap(const std::vector<checks::Witness>& firsts, const LaunchShape& shape);

/// By the pointer.
using Footprints = std::map<uint64_t, Footprint>;

/// Takes one block's footprints, and marks what it writes in the buffers.
class FootprintTaker {
public:
    FootprintTaker(const Stage& stage, uint64_t block) : stage_(stage), block_(block) {}

    void accessing(const Visit& visit);
    /// `instruction` stands for the copy's end in global memory.
    void copying(const sim::Transfer& transfer, uint32_t instruction);
    void add_to(Footprints& all);

private:
    struct Entry {
        Footprint footprint;
        std::vector<LaneMask> writers;  ///< by warp
    };

    void add(const Visit& visit, LaneMask lanes, Contents::Buffer& buffer, uint64_t pointer);
    void add_load(const Visit& visit, LaneMask lanes, Footprint& footprint) const;
    void sum_up_writers(Entry& entry) const;

    const Stage& stage_;
    uint64_t block_;
    std::map<uint64_t, Entry> entries_;
};

}  // namespace ww::check
