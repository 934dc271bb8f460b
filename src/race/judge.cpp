#include "race/judge.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace ww::race {
namespace {

/// A value in 16 bits: equal values have equal prints, and others nearly never do.
uint16_t print_of(uint64_t value) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return static_cast<uint16_t>(value ^ (value >> 16) * kGoldenRatio >> 48);
}

/// Whether `a` goes with an atomic `b` as another atomic would.
bool goes_with_atomic(const Instruction& a, const Instruction& b) {
    return b.is_atomic && (a.is_atomic || a.is_volatile || a.signals);
}

bool peeks_at(const Instruction& load, const Instruction& write) {
    return load.only_peeks && write.settles && (load.function != write.function || load.position < write.position);
}

bool may_conflict(const Instruction& a, const Instruction& b) {
    return !(a.is_load() && b.is_load()) && !goes_with_atomic(a, b) && !goes_with_atomic(b, a) && !peeks_at(a, b) &&
           !peeks_at(b, a);
}

}  // namespace

Judge::Judge(const Code& code, const LaunchShape& shape, uint64_t buffer_bytes)
    : code_(code),
      buffer_bytes_(buffer_bytes),
      thread_bits_(static_cast<uint32_t>(std::bit_width(shape.warps_per_block() * kWarpSize - 1))),
      moments_(1) {}

bool Judge::precedes(const Use& a, const Use& b) const {
    const Moment& early = a.moment;
    const Moment& late = b.moment;
    const uint32_t warp = a.thread / kWarpSize;
    if (early.block == late.block) {
        if (early.time.phase != late.time.phase) return early.time.phase < late.time.phase;
        if (a.thread == b.thread) return true;
        if (warp == b.thread / kWarpSize && early.time < late.time &&
            order_->have_met(warp, a.thread % kWarpSize, early.time, instruction_of(a).is_load(),
                             b.thread % kWarpSize, late.time))
            return true;
    }
    return !late.known.empty() && late.known.covers(early.block, warp, early.time);
}

bool Judge::is_signalled(const Use& a, const Use& b) {
    return a.moment.block == b.moment.block ? a.moment.signals.in_phase && b.moment.observed.in_phase
                                            : a.moment.signals.at_all && b.moment.observed.at_all;
}

/// Whether `a` may well come before `b`, though no fence or barrier is known to say so.
bool Judge::is_excused(const Use& a, const Use& b) const {
    const Instruction& early = instruction_of(a);
    const Instruction& late = instruction_of(b);
    const bool same_block = a.moment.block == b.moment.block;
    if (!is_signalled(a, b)) return false;
    // A load has ended before a later signal is given, and a signal before it is seen.
    if (early.is_load() || (early.signals && (early.observes || !late.is_load()))) return true;
    return same_block && early.is_volatile && late.is_volatile;
}

void Judge::accuse(const Use& a, const Use& b, uint64_t address) {
    if (!may_conflict(instruction_of(a), instruction_of(b))) return;
    // Two holders of one lock each look as if they came first, so a write must be excused by itself.
    const auto excuses = [&](const Use& early, const Use& late) {
        return is_excused(early, late) && (!is_signalled(late, early) || is_excused(late, early));
    };
    if (excuses(a, b) || excuses(b, a)) return;
    if (is_signalled(b, a) && !is_excused(b, a)) return races_->add(b.side(), a.side(), address, true);
    races_->add(a.side(), b.side(), address, is_signalled(a, b));
}

/// Keeps the two that are furthest apart, so that whoever writes next is unordered with one if with any.
void Judge::add_sharer(Shadow::Page& page, uint32_t cell, Stamp stamp, const std::array<Stamp, 2>& sharers) {
    const Use now = use_of(stamp);
    if (sharers[0] == 0 || precedes(use_of(sharers[0]), now)) return shadow_.set(page, Shadow::sharer, cell, stamp);
    const auto distance = [kept = use_of(sharers[0])](const Use& use) {
        return use.moment.block != kept.moment.block ? 2
                                                     : (use.thread / kWarpSize != kept.thread / kWarpSize ? 1 : 0);
    };
    if (sharers[1] == 0 || distance(now) > distance(use_of(sharers[1])) || precedes(use_of(sharers[1]), now))
        shadow_.set(page, Shadow::other_sharer, cell, stamp);
}

void Judge::check_cell(Shadow::Page& page, uint64_t address, Stamp stamp, uint16_t print) {
    const auto cell = static_cast<uint32_t>(address % Shadow::kPageBytes / page.cell_bytes);
    const Use now = use_of(stamp);
    const Instruction& instruction = instruction_of(now);
    const Stamp writer = shadow_.get(page, Shadow::writer, cell);
    bool repeats_writer = false;
    if (writer != 0 && !are_ordered(use_of(writer), now)) {
        repeats_writer = !instruction.shares() && page.has_print(cell, print);
        went_by_values_ |= repeats_writer;
        if (!repeats_writer) accuse(use_of(writer), now, address);
    }
    const std::array sharers{shadow_.get(page, Shadow::sharer, cell),
                             shadow_.get(page, Shadow::other_sharer, cell)};
    for (const Shadow::Plane plane : {Shadow::sharer, Shadow::other_sharer}) {
        if (sharers[plane - Shadow::sharer] == 0) continue;
        const Use other = use_of(sharers[plane - Shadow::sharer]);
        if (instruction.shares() && instruction_of(other).is_atomic == instruction.is_atomic) continue;
        if (precedes(other, now)) {
            if (!instruction.shares()) shadow_.set(page, plane, cell, 0);
        } else if (!precedes(now, other) && !(repeats_writer && precedes(use_of(writer), other))) {
            accuse(other, now, address);
        }
    }
    if (instruction.shares()) return add_sharer(page, cell, stamp, sharers);
    shadow_.set(page, Shadow::writer, cell, stamp);
    shadow_.set_print(page, cell, print);
}

/// The usual case: neighbouring threads use a line of cells that nobody else has. False if it is not that.
bool Judge::take_own_line(uint64_t address, Stamp first, const uint64_t* stored) {
    const Use now = use_of(first);
    const Instruction& instruction = instruction_of(now);
    Shadow::Page& page = shadow_.page_for(address, instruction.bytes);
    const auto cell = static_cast<uint32_t>(address % Shadow::kPageBytes / instruction.bytes);
    if (page.cell_bytes != instruction.bytes || cell % Shadow::kLineCells != 0) return false;
    const uint32_t number = cell / Shadow::kLineCells;
    for (const Shadow::Plane plane : {Shadow::writer, Shadow::sharer, Shadow::other_sharer}) {
        const Shadow::Line line = page.line(plane, number);
        if (line == Shadow::Line{}) continue;
        if (line.step != 1 || line.first >> thread_bits_ == 0 || use_of(line.first).thread != now.thread ||
            use_of(line.first).moment.block != now.moment.block)
            return false;
    }
    shadow_.set_line(page, instruction.shares() ? Shadow::sharer : Shadow::writer, number, {first, 1});
    if (instruction.shares()) return true;
    shadow_.set_line(page, Shadow::sharer, number, {});
    for (uint32_t i = 0; i < Shadow::kLineCells; ++i) shadow_.set_print(page, cell + i, print_of(stored[i]));
    return true;
}

void Judge::check_touch(const Log& log, const Log::Touch& touch, uint32_t instruction, uint64_t base,
                        Stamp lane_0) {
    const uint32_t bytes = code_.instructions[instruction].bytes;
    const Log::Offsets& offsets = log.offsets_of(touch);
    const Stored* stored = log.stored_of(touch);
    LaneMask lanes = touch.lanes;
    if (!std::has_single_bit(bytes) || base % bytes != 0) return;
    const bool is_bulk = touch.by_lane != Access::kOwnLanes;
    for (uint32_t lane = 0; !is_bulk && lane < kWarpSize; lane += Shadow::kLineCells) {
        const LaneMask half = lowest_lanes(Shadow::kLineCells) << lane;
        const int64_t start = offsets.of_lane[lane];
        bool is_dense = (lanes & half) == half;
        for (uint32_t i = 1; is_dense && offsets.step != static_cast<int32_t>(bytes) && i < Shadow::kLineCells; ++i)
            is_dense = offsets.of_lane[lane + i] == start + int64_t{i} * bytes;
        if (is_dense && take_own_line(base + static_cast<uint64_t>(start), lane_0 + lane,
                                      stored != nullptr ? &(*stored)[lane] : nullptr))
            lanes &= ~half;
    }
    for_each_lane(lanes, [&](uint32_t lane) {
        const uint64_t address =
            (base + static_cast<uint64_t>(int64_t{offsets.of_lane[lane]})) & ~uint64_t{bytes - 1};
        Shadow::Page& page = shadow_.page_for(address, bytes);
        for (uint32_t at = 0; at < bytes; at += page.cell_bytes)
            check_cell(page, address + at, lane_0 + (is_bulk ? touch.by_lane : lane),
                       stored != nullptr ? print_of((*stored)[lane]) : 0);
    });
}

void Judge::check(const Log& log, const BlockOrder& order, Races& races) {
    constexpr uint64_t kLeastRoom = 8 << 20;
    order_ = &order;
    races_ = &races;
    using Contact = BlockOrder::Contact;
    std::map<std::tuple<uint32_t, Time, uint8_t, const void*, Contact, Contact>, uint32_t> numbers;
    const auto check_as = [&](const Log::Touch& touch, uint32_t instruction, int64_t offset) {
        const Knowledge& known = log.known_at(touch);
        const Contact signals = order.signals_after(touch.warp, touch.time);
        const auto [entry, is_new] =
            numbers.try_emplace({instruction, touch.time, touch.pass, known.identity(), touch.observed, signals},
                                static_cast<uint32_t>(moments_.size()));
        if (is_new)
            moments_.push_back(
                {order.block(), known, touch.time, instruction, touch.pass, touch.observed, signals});
        is_full_ |= moments_.size() > UINT32_MAX >> thread_bits_;
        if (is_full_) return;
        check_touch(log, touch, instruction, touch.base + static_cast<uint64_t>(offset),
                    entry->second << thread_bits_ | touch.warp * kWarpSize);
    };
    for (const Log::Touch& touch : log.touches()) {
        is_full_ |= bytes() > std::max(kLeastRoom, std::max(buffer_bytes_, shadow_.covered_bytes()) / 2 * 3);
        if (is_full_) return;
        check_as(touch, touch.instruction, 0);
        for (const auto& [instruction, offset] : code_.instructions[touch.instruction].followers)
            check_as(touch, instruction, offset);
    }
    races.take_values(log, order.block());
}

}  // namespace ww::race
