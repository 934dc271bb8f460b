// Where stale values come from, and how they pass through memory.
#include <algorithm>

#include "check/taint.hpp"

namespace ww::check {
namespace {

using ptx::Space;

StaleRead::Place place_in(Space space) {
    if (space == Space::global) return StaleRead::Place::global;
    return space == Space::shared ? StaleRead::Place::shared : StaleRead::Place::local;
}

}  // namespace

void Taint::put(std::span<Mark> bytes, Mark mark, bool is_shared) {
    if (is_shared) marked_shared_ += std::ranges::count(bytes, kClean) - (mark == kClean ? std::ssize(bytes) : 0);
    std::ranges::fill(bytes, mark);
}

void Taint::wrote_shared(int64_t offset, uint32_t bytes) {
    if (offset >= 0 && offset + bytes <= std::ssize(shared_))
        put(std::span(shared_).subspan(offset, bytes), kClean, true);
}

/// None outside the block's shared memory, or the thread's stack.
std::span<Taint::Mark> Taint::marks_at(const Visit& visit, uint32_t lane, int64_t shift, uint32_t bytes) {
    if (visit.space != Space::shared) warps_[visit.group.warp].stacks.resize(kWarpSize);
    const std::span<Mark> all = visit.space == Space::shared ? shared_ : warps_[visit.group.warp].stacks[lane];
    const int64_t offset = visit.offset(lane) + shift;
    return offset >= 0 && offset + bytes <= std::ssize(all) ? all.subspan(offset, bytes) : std::span<Mark>();
}

/// What is partly written is a struct with padding, and counts as written.
Taint::Mark Taint::mark_in_memory(const Visit& visit, uint32_t lane, int64_t shift, uint32_t bytes) {
    if (visit.space != Space::global) {
        const std::span<Mark> marks = marks_at(visit, lane, shift, bytes);
        return marks.empty() ? kClean : std::ranges::min(marks);
    }
    const uint64_t address = visit.captured(lane, shift);
    if (buffer_ == nullptr || !buffer_->holds(address)) buffer_ = stage_.contents.find(address);
    if (buffer_ == nullptr || buffer_->is_whole()) return kClean;
    const uint64_t from = address - buffer_->base;
    const uint64_t end = std::min(from + bytes, buffer_->bytes);
    return buffer_->known.has_any(from, end) || buffer_->stored.has_any(from, end) ? kClean : kUnwritten;
}

Taint::Mark Taint::stale_origin(const Visit& visit, uint32_t instruction, uint32_t lane, int64_t shift) {
    const uint32_t op = stage_.script.reaches[instruction].op;
    checks::Witness witness = stage_.witness(block_, visit.thread(lane), instruction, visit.captured(lane, shift));
    // In global memory, another block's atomic may or may not have come first.
    witness.has_value = visit.space != Space::global || witness.operation == Operation::load;
    if (witness.has_value) witness.value = visit.found(lane, shift, witness.bytes);
    const auto [first, is_new] =
        firsts_.try_emplace(op, StaleRead{.instruction = instruction, .early_exit = early_exit_});
    if (is_new && visit.space != Space::global) {
        const std::vector<Mark>& marks =
            visit.space == Space::shared ? shared_ : warps_[visit.group.warp].stacks[lane];
        const uint64_t base = visit.space == Space::shared ? shared_address(0) : 0;
        std::vector<checks::Extent>& extents = first->second.unwritten;
        for (size_t at = 0; at < marks.size(); ++at) {
            if (marks[at] != kUnwritten) continue;
            if (at == 0 || marks[at - 1] != kUnwritten) extents.push_back({base + at, 0});
            ++extents.back().bytes;
        }
    }
    return origin_for(op, place_in(visit.space), witness);
}

void Taint::load(const Visit& visit, uint32_t instruction, int64_t shift) {
    const Script::Reach& reach = stage_.script.reaches[instruction];
    const sim::Op& op = run_->ops[reach.op - run_->ops.front().number];
    const auto size = static_cast<uint32_t>(op.bytes / op.outputs.size());
    for_each_lane(visit.lanes, [&](uint32_t lane) {
        if (reach.is_copied && mark_in_memory(visit, lane, shift, op.bytes) == kClean) return;
        for (size_t i = 0; i < op.outputs.size(); ++i) {
            const int64_t at = shift + static_cast<int64_t>(i) * size;
            Mark mark = mark_in_memory(visit, lane, at, size);
            if (mark == kUnwritten) mark = stale_origin(visit, instruction, lane, at);
            if (mark == kClean) continue;
            Marks& marks = loaded_[{op.number, i}];
            marks.lanes |= 1U << lane;
            marks.of_lane[lane] = mark;
        }
    });
}

void Taint::store(const Visit& visit) {
    const sim::Op& op = visit.op;
    const bool in_shared = visit.space == Space::shared;
    if (in_shared) warps_[visit.group.warp].has_stored |= visit.lanes;
    const auto size = static_cast<uint32_t>(op.bytes / (op.inputs.size() - 1));
    for (size_t i = 1; i < op.inputs.size(); ++i) {
        const Marks* marks = marks_of(op.inputs[i]);
        if (visit.space == Space::global) count(op.inputs[i], visit.lanes);
        if (visit.space == Space::global || (in_shared && marks == nullptr && marked_shared_ == 0)) continue;
        for_each_lane(visit.lanes, [&](uint32_t lane) {
            const Mark mark = marks != nullptr && has_lane(marks->lanes, lane) ? marks->of_lane[lane] : kClean;
            put(marks_at(visit, lane, static_cast<int64_t>(i - 1) * size, size), mark == kUnset ? kClean : mark,
                in_shared);
        });
    }
}

void Taint::update(const Visit& visit) {
    const sim::Op& op = visit.op;
    for (size_t i = 1; i < op.inputs.size(); ++i) count(op.inputs[i], visit.lanes);
    const bool replaces = op.has(ptx::Modifier::exch);
    for_each_lane(visit.lanes, [&](uint32_t lane) {
        Mark mark = mark_in_memory(visit, lane, 0, op.bytes);
        if (mark == kUnwritten) mark = stale_origin(visit, visit.instruction, lane, 0);
        if (visit.space != Space::global) {
            put(marks_at(visit, lane, 0, op.bytes), replaces ? kClean : mark, visit.space == Space::shared);
        } else if (!replaces) {
            count(mark);
        }
        if (mark == kClean || op.outputs.empty()) return;
        Marks& marks = loaded_[{op.number, 0}];
        marks.lanes |= 1U << lane;
        marks.of_lane[lane] = mark;
    });
}

void Taint::accessing(const Visit& visit) {
    const sim::Op& op = visit.op;
    catch_up({visit.group.warp, run_lanes_, visit.group.frame, visit.group.context},
             op.number - run_->ops.front().number);
    count(op.inputs[0], visit.lanes);
    if (op.memory == ptx::Memory::store) return store(visit);
    if (op.memory == ptx::Memory::atomic) return update(visit);
    const Contents::Buffer* target = stage_.targets[visit.instruction].buffer;
    if (visit.space == Space::shared ? marked_shared_ == 0
                                     : visit.space == Space::global && target != nullptr && target->is_whole())
        return;
    load(visit, visit.instruction, 0);
    for (const auto& [instruction, offset] : stage_.script.code.instructions[visit.instruction].followers)
        load(visit, instruction, offset);
}

}  // namespace ww::check
