#include "check/contents.hpp"

#include <algorithm>
#include <utility>

namespace ww::check {

Contents::Buffer* Contents::find(uint64_t address) {
    const auto after = buffers_.upper_bound(address);
    return after != buffers_.begin() && std::prev(after)->second.holds(address) ? &std::prev(after)->second
                                                                                : nullptr;
}

bool Contents::was_released(uint64_t address) const {
    return std::ranges::any_of(released_,
                               [&](checks::Extent extent) { return address - extent.offset < extent.bytes; });
}

void Contents::add(uint64_t base, uint64_t bytes, bool is_written) {
    if (bytes == 0) return;
    // What lay there has been released unseen.
    if (const Buffer* old = find(base)) buffers_.erase(buffers_.find(old->base));
    buffers_.erase(buffers_.lower_bound(base), buffers_.lower_bound(base + bytes));
    try {
        buffers_.emplace(base, Buffer{base, bytes, Bitmap(bytes), is_written ? bytes : 0, Bitmap(bytes),
                                      Bitmap(bytes), Bitmap(bytes)});
    } catch (const std::bad_alloc&) {
        return;
    }
}

void Contents::adopt(uint64_t base, uint64_t bytes) {
    const Buffer* known = find(base);
    if (known == nullptr || known->base != base || known->bytes != bytes) add(base, bytes, true);
}

void Contents::write(const MemoryChange& change) {
    Buffer* const buffer = find(change.address);
    if (buffer == nullptr) return;
    const Buffer* source = change.rows == 1 ? find(change.source) : nullptr;
    const uint64_t start = change.address - buffer->base;
    // Marking a larger part would slow the program that we are timing.
    constexpr uint64_t kMostMarked = 256 << 20;
    const bool writes_all =
        start == 0 && change.bytes >= buffer->bytes && (source == nullptr || source->is_whole());
    if (writes_all || change.bytes * change.rows > kMostMarked) {
        buffer->first_unknown = buffer->bytes;
        if (std::exchange(buffer->is_touched, true)) buffer->partial = Bitmap(buffer->bytes);
        return;
    }
    for (uint64_t row = 0; row < change.rows; ++row) {
        const uint64_t from = start + row * change.pitch;
        const uint64_t end = std::min(from + change.bytes, buffer->bytes);
        buffer->partial.set(from, end);
        if (source == nullptr || source->is_whole()) buffer->known.set(from, end);
    }
    // A copy of what nothing wrote is no better than the original.
    if (source != nullptr && !source->is_whole()) {
        const uint64_t from = change.source - source->base;
        const uint64_t bytes = std::min({change.bytes, source->bytes - from, buffer->bytes - start});
        for (const checks::Extent& part : source->known.stretches(true, from, from + bytes, SIZE_MAX))
            buffer->known.set(start + part.offset - from, start + part.offset - from + part.bytes);
    }
    buffer->learn();
    buffer->first_write = std::exchange(buffer->is_touched, true) ? MemoryChange{} : change;
}

void Contents::apply(const MemoryChange& change) {
    using enum MemoryChange::Kind;
    if (change.kind == allocated) add(change.address, change.bytes, false);
    if (const auto gone =
            change.kind == released ? buffers_.extract(change.address) : decltype(buffers_)::node_type()) {
        constexpr size_t kMostRemembered = 64;
        released_.push_back({gone.key(), gone.mapped().bytes});
        if (released_.size() > kMostRemembered) released_.pop_front();
    }
    if (change.kind == written) write(change);
    if (Buffer* buffer = change.kind == touched ? find(change.address) : nullptr)
        buffer->first_unknown = buffer->bytes;
    if (change.kind == reset) buffers_.clear();
    if (change.kind != anything) return;
    for (auto& [base, buffer] : buffers_) buffer.first_unknown = buffer.bytes;
}

}  // namespace ww::check
