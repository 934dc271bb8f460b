#include "race/knowledge.hpp"

#include <array>

namespace ww::race {
namespace {

constexpr uint32_t kDigitBits = 2;
constexpr uint32_t kBranches = 1 << kDigitBits;
constexpr uint64_t kNoKey = UINT64_MAX;

uint64_t key_of(uint64_t block, uint32_t warp) { return block * (Knowledge::kWholeBlock + 1) + warp; }

}  // namespace

/// A leaf has a key, and any other node has children.
struct Knowledge::Node {
    uint64_t key = kNoKey;
    Time time;
    std::array<Link, kBranches> children;
};

Knowledge::Knowledge(uint64_t block, uint32_t warp, Time time)
    : root_(std::make_shared<const Node>(Node{key_of(block, warp), time})) {}

Knowledge::Link Knowledge::joined(const Link& a, const Link& b, uint32_t shift) {
    if (!a || a == b) return b;
    if (!b) return a;
    if (a->key != kNoKey && a->key == b->key) return a->time > b->time ? a : b;
    const auto child = [&](const Link& node, uint32_t digit) {
        if (node->key == kNoKey) return node->children[digit];
        return (node->key >> shift) % kBranches == digit ? node : Link();
    };
    Node both;
    for (uint32_t digit = 0; digit < kBranches; ++digit)
        both.children[digit] = joined(child(a, digit), child(b, digit), shift + kDigitBits);
    if (both.children == b->children) return b;
    return both.children == a->children ? a : std::make_shared<const Node>(std::move(both));
}

void Knowledge::learn(const Knowledge& other) {
    if (other.root_) root_ = joined(root_, other.root_, 0);
}

Time Knowledge::time_of(uint64_t key) const {
    const Node* node = root_.get();
    for (uint64_t rest = key; node != nullptr && node->key == kNoKey; rest >>= kDigitBits)
        node = node->children[rest % kBranches].get();
    return node != nullptr && node->key == key ? node->time : Time{};
}

bool Knowledge::covers(uint64_t block, uint32_t warp, Time time) const {
    return root_ && (time < time_of(key_of(block, kWholeBlock)) || time < time_of(key_of(block, warp)));
}

}  // namespace ww::race
