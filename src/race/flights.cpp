#include "race/flights.hpp"

#include <utility>

namespace ww::race {
namespace {

constexpr uint32_t kWordBytes = 4;
/// More than any block has.
constexpr uint32_t kMostSharedWords = 1 << 16;

uint32_t area_of(uint64_t address) { return rank_in(static_cast<uint32_t>(address)).value_or(0); }
uint32_t word_of(uint64_t address) { return ((address - kSharedBias) & kSharedMask) / kWordBytes; }

}  // namespace

void Flights::begin(const Flight& flight) {
    if (empty()) flights_.clear();
    const bool repeats = !flights_.empty() && flight.waits && flights_.back().waits == flight.waits &&
                         flights_.back().side.instruction == flight.side.instruction;
    if (!repeats) flights_.push_back(flight);
}

void Flights::mark(uint64_t address, uint32_t bytes, uint32_t number) {
    const uint32_t end = word_of(address) + bytes / kWordBytes;
    if (end > kMostSharedWords) return;
    words_.resize(std::max<size_t>(words_.size(), area_of(address) + 1));
    std::vector<uint32_t>& words = words_[area_of(address)];
    if (words.size() < end) words.resize(end);
    for (uint32_t word = word_of(address); word < end; ++word) {
        words_in_use_ += number != 0 ? 1 : 0;
        words_in_use_ -= std::exchange(words[word], number) != 0 ? 1 : 0;
    }
}

const Flights::Flight* Flights::at(uint64_t address, uint32_t bytes) const {
    if (area_of(address) >= words_.size()) return nullptr;
    const std::vector<uint32_t>& words = words_[area_of(address)];
    const size_t end = std::min<size_t>(word_of(address) + ceil_div(bytes, kWordBytes), words.size());
    for (size_t word = word_of(address); word < end; ++word) {
        if (words[word] != 0) return &flights_[words[word] - 1];
    }
    return nullptr;
}

}  // namespace ww::race
