#pragma once

#include <compare>
#include <cstdint>
#include <memory>

namespace ww::race {

/// A point in one warp's life.
struct Time {
    uint32_t phase = 0;  ///< the barriers that its whole block had passed
    uint32_t count = 0;  ///< rises within a phase, as the warp synchronizes in other ways

    auto operator<=>(const Time&) const = default;
};

/// For some warps and blocks, a time before which all that they did is known to have happened. This is a vector
/// clock whose copies share their parts, so that a chain through a million blocks costs a logarithm at each.
class Knowledge {
public:
    /// In place of a warp's number.
    static constexpr uint32_t kWholeBlock = 32;

    Knowledge() = default;
    Knowledge(uint64_t block, uint32_t warp, Time time);

    bool empty() const { return !root_; }
    /// The same for copies of one another.
    const void* identity() const { return root_.get(); }
    void learn(const Knowledge& other);
    bool covers(uint64_t block, uint32_t warp, Time time) const;

private:
    struct Node;
    using Link = std::shared_ptr<const Node>;

    static Link joined(const Link& a, const Link& b, uint32_t shift);
    Time time_of(uint64_t key) const;

    Link root_;
};

}  // namespace ww::race
