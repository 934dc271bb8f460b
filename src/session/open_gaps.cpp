#include "session/open_gaps.hpp"

#include <algorithm>

#include "capture/note.hpp"

namespace ww::session {
namespace {

constexpr uint32_t kMostForKernel = 3;
/// A sink has room for only so many entries, and one that is taken back has still used its own.
constexpr uint32_t kMostPublished = 512;

}  // namespace

bool OpenGaps::wants_more(const std::string& kernel) const {
    const auto standing = standing_.find(kernel);
    return published_ < kMostPublished && (standing == standing_.end() || standing->second < kMostForKernel);
}

void OpenGaps::publish(Open& open) {
    if (!wants_more(open.gap.incident.kernel)) return;
    open.entry = sink_.add_for_now(open.gap.incident);
    ++standing_[open.gap.incident.kernel];
    ++published_;
}

void OpenGaps::withdraw(const Open& open) {
    if (!open.entry) return;
    sink_.withdraw(*open.entry);
    --standing_[open.gap.incident.kernel];
}

void OpenGaps::expect_short_copy(check::Gap gap) {
    const uint64_t base = gap.incident.memory.base;
    outputs_.try_emplace(base, Open{std::move(gap)});
}

void OpenGaps::follow_copy_back(const check::MemoryChange& change) {
    const auto after = outputs_.upper_bound(change.address);
    if (after == outputs_.begin()) return;
    Open& output = std::prev(after)->second;
    checks::Incident& incident = output.gap.incident;
    if (!incident.memory.holds(change.address)) return;
    if (change.address != incident.memory.base || change.bytes * change.rows != incident.memory.elements()) {
        withdraw(output);
        outputs_.erase(std::prev(after));
    } else if (!output.entry) {
        incident.what = note("unwritten.short-copy", change.function, Count{change.bytes});
        incident.line = change.line;
        publish(output);
    }
}

void OpenGaps::add(check::Gap gap) {
    const auto is_same = [&](const Open& other) {
        return other.gap.incident.memory.base == gap.incident.memory.base &&
               other.gap.incident.extents == gap.incident.extents;
    };
    if (std::ranges::any_of(open_, is_same)) return;
    Open& open = open_.emplace_back(Open{std::move(gap)});
    if (!open.gap.needs_reader) publish(open);
}

void OpenGaps::close(bool is_filled, const std::function<bool(const check::Gap&)>& is_settled) {
    std::erase_if(open_, [&](const Open& open) {
        if (!is_settled(open.gap)) return false;
        if (is_filled) withdraw(open);
        return true;
    });
}

void OpenGaps::fill(const check::Contents::Buffer& buffer) {
    const auto has_bits = [&](const checks::Incident& gap, checks::Extent extent) {
        const uint64_t from = gap.memory.base - buffer.base + extent.offset;
        return buffer.stored.has_any(from, from + extent.bytes) ||
               buffer.updated.has_any(from, from + extent.bytes);
    };
    const auto is_reached = [&](const check::Gap& gap) {
        return buffer.holds(gap.incident.memory.base) &&
               std::ranges::any_of(gap.incident.extents,
                                   [&](checks::Extent extent) { return has_bits(gap.incident, extent); });
    };
    // A launch that writes it all is new work, and does not complete the old.
    close(buffer.stored.find(false, 0, buffer.bytes) < buffer.bytes, is_reached);
}

void OpenGaps::read_on(const check::Contents::Buffer& buffer) {
    close(true, [&](const check::Gap& gap) {
        return gap.incident.is_unread_input() && buffer.holds(gap.incident.memory.base);
    });
}

void OpenGaps::apply(const check::MemoryChange& change) {
    using enum check::MemoryChange::Kind;
    const uint64_t end = change.address + (change.rows - 1) * change.pitch + change.bytes;
    const auto overlaps = [&](const check::Gap& gap) { return gap.overlaps(change.address, end); };
    if (change.kind == written) {
        close(false,
              [&](const check::Gap& gap) { return overlaps(gap) && change.address <= gap.incident.memory.base; });
        close(true, overlaps);
    }
    if (change.kind == released || change.kind == allocated) close(false, overlaps);
    if (change.kind == released || change.kind == allocated) outputs_.erase(change.address);
    if (change.kind == reset) open_.clear();
    if (change.kind == read) follow_copy_back(change);
    // What was not seen may have been the rest of the work, unless that has been copied back already.
    if (change.kind == anything) close(true, [](const check::Gap& /*gap*/) { return true; });
    if (change.kind != read || change.rows > 1) return;
    for (Open& open : open_) {
        if (open.entry || !overlaps(open.gap)) continue;
        open.gap.incident.cause = note("unwritten.copied-back");
        publish(open);
    }
    close(false, overlaps);
}

}  // namespace ww::session
