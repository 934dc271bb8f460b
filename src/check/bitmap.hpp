#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "capture/checks.hpp"

namespace ww::check {

/// A bit for each byte of a buffer. It takes room only where some have been set.
class Bitmap {
public:
    Bitmap() = default;
    explicit Bitmap(uint64_t bits);

    // These two are safe while other threads use either.
    void set(uint64_t from, uint64_t end);
    bool has_any(uint64_t from, uint64_t end) const;

    void clear(uint64_t from, uint64_t end);
    /// Of a bitmap of the same size. Bits that share a word with those may come too.
    void add(const Bitmap& other, uint64_t from, uint64_t end);
    /// The first bit in [from, end) that has that value, or `end`.
    uint64_t find(bool value, uint64_t from, uint64_t end) const;
    /// The first `most` stretches of bits that have that value.
    std::vector<checks::Extent> stretches(bool value, uint64_t from, uint64_t end, size_t most) const;

private:
    std::atomic_ref<uint64_t> word(uint64_t index) const { return std::atomic_ref(words_.get()[index]); }

    std::shared_ptr<uint64_t> words_;
};

}  // namespace ww::check
