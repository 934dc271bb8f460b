#include "sim/native/lifetimes.hpp"

namespace ww::sim {
namespace {

/// Offsets in the frame.
struct RunUses {
    std::set<uint32_t> needed;    ///< as the run finds them
    std::set<uint32_t> replaced;  ///< in all its lanes
};

bool surely_writes(const Op& op) { return !op.guarded && (op.is_vectorized || op.opcode == Opcode::ld); }

RunUses uses_of(const Run& run, std::map<uint32_t, Slot>& written) {
    RunUses uses;
    const auto note = [&](const Op& op, bool is_late) {
        const auto read = [&](Slot slot) {
            if (is_late || op.mixer || !uses.replaced.contains(slot.offset)) uses.needed.insert(slot.offset);
        };
        for (const Slot slot : op.inputs) read(slot);
        for (const Slot slot : {op.object, op.count}) {
            if (slot.bytes != 0) read(slot);
        }
        if (op.guarded && !uses.replaced.contains(op.guard.offset)) uses.needed.insert(op.guard.offset);
        for (const Slot slot : op.outputs) {
            written[slot.offset] = slot;
            surely_writes(op) ? static_cast<void>(uses.replaced.insert(slot.offset)) : read(slot);
        }
    };
    for (const Op& op : run.ops) note(op, false);
    // Other lanes may go through the run while these wait at its end.
    if (run.end != Run::End::next) note(run.last, true);
    for (const Area& area : run.arguments) {
        if (area.slot) uses.needed.insert(area.slot->offset);
    }
    for (const Area& area : run.results) {
        if (area.slot) written[area.slot->offset] = *area.slot;
    }
    return uses;
}

bool is_needed_from_start(const Routine& routine, const std::vector<RunUses>& uses, uint32_t offset) {
    std::vector<bool> seen(uses.size());
    for (std::vector<uint32_t> open{0}; !open.empty();) {
        const uint32_t index = open.back();
        open.pop_back();
        if (index >= seen.size() || seen[index]) continue;
        seen[index] = true;
        if (uses[index].needed.contains(offset)) return true;
        if (uses[index].replaced.contains(offset)) continue;
        const Run& run = routine.runs[index];
        open.insert(open.end(), run.targets.begin(), run.targets.end());
        if (run.end != Run::End::branch || run.last.guarded) open.push_back(index + 1);
    }
    return false;
}

}  // namespace

Lifetimes::Lifetimes(const Routine& routine) {
    std::map<uint32_t, Slot> written;
    std::vector<RunUses> uses;
    for (const Run& run : routine.runs) {
        uses.push_back(uses_of(run, written));
        lasting.insert(uses.back().needed.begin(), uses.back().needed.end());
        // A call that some lanes skip, like a barrier, parts them again by its guard.
        if (run.end != Run::End::next && run.end != Run::End::branch && run.last.guarded)
            lasting.insert(run.last.guard.offset);
    }
    for (const Area& area : routine.results) {
        if (area.slot) lasting.insert(area.slot->offset);
    }
    for (const auto& [offset, slot] : written) changing.insert(offset);
    for (const FixedRegister& fixed : routine.fixed) changing.insert(fixed.slot.offset);
    for (const auto& [slot, address] : routine.local_addresses) changing.insert(slot.offset);
    for (const Area& area : routine.parameters) {
        if (area.slot) changing.insert(area.slot->offset);
    }
    if (!routine.function->is_kernel) return;
    for (const auto& [offset, slot] : written) {
        if (lasting.contains(offset) && is_needed_from_start(routine, uses, offset)) inherited.push_back(slot);
    }
}

}  // namespace ww::sim
