#include "check/bitmap.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace ww::check {
namespace {

constexpr uint64_t kWordBits = 64;
constexpr auto kRelaxed = std::memory_order_relaxed;

/// Calls `visit(index, mask)` for each word that has some of the bits, until it returns true. Says whether it did.
template <class Visit>
bool any_word(uint64_t from, uint64_t end, Visit visit) {
    while (from < end) {
        const uint64_t count = std::min(end - from, kWordBits - from % kWordBits);
        if (visit(from / kWordBits, UINT64_MAX >> (kWordBits - count) << from % kWordBits)) return true;
        from += count;
    }
    return false;
}

}  // namespace

// calloc's pages cost nothing until they are written.
Bitmap::Bitmap(uint64_t bits)
    : words_(static_cast<uint64_t*>(std::calloc(bits / kWordBits + 1, sizeof(uint64_t))), std::free) {
    if (!words_) throw std::bad_alloc();
}

void Bitmap::set(uint64_t from, uint64_t end) {
    any_word(from, end, [&](uint64_t index, uint64_t mask) {
        if (mask == UINT64_MAX) {
            word(index).store(mask, kRelaxed);
        } else if ((word(index).load(kRelaxed) & mask) != mask) {
            word(index).fetch_or(mask, kRelaxed);
        }
        return false;
    });
}

bool Bitmap::has_any(uint64_t from, uint64_t end) const {
    return any_word(from, end,
                    [&](uint64_t index, uint64_t mask) { return (word(index).load(kRelaxed) & mask) != 0; });
}

void Bitmap::clear(uint64_t from, uint64_t end) {
    any_word(from, end, [&](uint64_t index, uint64_t mask) {
        if (uint64_t& bits = words_.get()[index]; bits != 0) bits &= ~mask;
        return false;
    });
}

void Bitmap::add(const Bitmap& other, uint64_t from, uint64_t end) {
    any_word(from, end, [&](uint64_t index, uint64_t /*mask*/) {
        if (const uint64_t bits = other.words_.get()[index]; bits != 0) words_.get()[index] |= bits;
        return false;
    });
}

uint64_t Bitmap::find(bool value, uint64_t from, uint64_t end) const {
    uint64_t found = end;
    any_word(from, end, [&](uint64_t index, uint64_t mask) {
        const uint64_t bits = (value ? words_.get()[index] : ~words_.get()[index]) & mask;
        if (bits != 0) found = index * kWordBits + static_cast<uint64_t>(std::countr_zero(bits));
        return bits != 0;
    });
    return found;
}

std::vector<checks::Extent> Bitmap::stretches(bool value, uint64_t from, uint64_t end, size_t most) const {
    std::vector<checks::Extent> all;
    for (from = find(value, from, end); from < end && all.size() < most; from = find(value, from, end)) {
        all.push_back({from, find(!value, from, end) - from});
        from += all.back().bytes;
    }
    return all;
}

}  // namespace ww::check
