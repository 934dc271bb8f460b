#include "check/unread.hpp"

#include "capture/note.hpp"
#include "check/lengths.hpp"

namespace ww::check {
namespace {

/// It is read from its start with no holes, furthest by the last thread, and nothing else has taken it in parts.
bool is_read_in_order(const Footprint& footprint, const checks::Witness& last) {
    const Contents::Buffer& buffer = *footprint.buffer;
    return footprint.reads_plainly && footprint.written.empty() && footprint.read.from == buffer.base &&
           footprint.bytes_read >= footprint.read.end - buffer.base &&
           last.offset + last.bytes == footprint.read.end && footprint.first_thread_read_end != 0 &&
           footprint.first_thread_read_end < footprint.read.end &&
           footprint.read.end < buffer.base + buffer.bytes && !buffer.is_read_in_parts &&
           !buffer.partial.has_any(0, buffer.bytes);
}

/// There are just enough reads for the whole buffer, and each block repeats another's.
bool is_read_over_again(const Footprint& footprint, const Job& job) {
    return job.shape.blocks() > 2 && job.guesses.empty() && footprint.bytes_read == footprint.buffer->bytes &&
           blocks_overlap(footprint.first_reads, job.shape);
}

}  // namespace

std::optional<Gap> input_left_unread(const Examination& examination, const Job& job, const Atlas& atlas) {
    const LaunchShape& shape = job.shape;
    if (shape.grid.rank() > 1 || shape.block.rank() > 1 || (shape.blocks() == 1 && !job.guesses.empty()))
        return std::nullopt;
    for (const auto& [pointer, footprint] : examination.evidence()->footprints) {
        const std::optional<checks::Witness> last = footprint.last_read;
        if (!last || !is_read_in_order(footprint, *last)) continue;
        values::Array array = atlas.array_at(footprint.read.from, last->bytes);
        const uint64_t end = ceil_div<uint64_t>(footprint.read.end - array.base, array.element_bytes);
        const Lengths lengths(examination, job);
        const uint64_t bound = lengths.meant(end, array.elements());
        const bool overlaps = is_read_over_again(footprint, job);
        const uint64_t length = bound == 0 && overlaps ? array.elements() : bound;
        if (length <= end || (!overlaps && lengths.is_length(end))) continue;
        const Message why = overlaps ? note("unread.overlaps") : note("unread.short-grid");
        array.bytes = length * array.element_bytes;
        Gap gap{{.check = checks::Check::unwritten_outputs,
                 .what = end < shape.threads() ? note("unread.repeats", Count{shape.threads()}, Count{end}) : why,
                 .line = last->line,
                 .witnesses = {*last},
                 .extents = {{array.base + end * array.element_bytes, (length - end) * array.element_bytes}},
                 .elements = length - end,
                 .threads = shape.threads()}};
        place_in(gap.incident, std::move(array));
        return gap;
    }
    return std::nullopt;
}

}  // namespace ww::check
