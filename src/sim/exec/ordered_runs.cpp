#include "sim/exec/ordered_runs.hpp"

#include <algorithm>
#include <set>

#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

/// What an instruction has to do with other blocks.
enum class Contact : uint8_t { none, commutes, shows_order };

/// The offsets of the slots that something reads.
std::set<uint32_t> slots_read_in(const Routine& routine) {
    std::set<uint32_t> read;
    const auto add_inputs = [&](const Op& op) {
        for (const Slot input : op.inputs) read.insert(input.offset);
    };
    const auto add_area = [&](const Area& area) {
        if (area.slot) read.insert(area.slot->offset);
    };
    std::ranges::for_each(routine.results, add_area);
    for (const Run& run : routine.runs) {
        std::ranges::for_each(run.ops, add_inputs);
        add_inputs(run.last);
        std::ranges::for_each(run.arguments, add_area);
    }
    return read;
}

Contact contact_of(const Op& op, const Run& run, const std::set<uint32_t>& read) {
    if (op.special.is_clock() || op.opcode == Opcode::sured ||
        (op.opcode == Opcode::bulk_copy && op.has(Modifier::reducing)))
        return Contact::shows_order;
    if (op.memory == ptx::Memory::none || (op.space != ptx::Space::global && op.space != ptx::Space::generic))
        return Contact::none;
    if (op.memory == ptx::Memory::atomic) {
        const bool is_used = std::ranges::any_of(op.outputs, [&](Slot slot) { return read.contains(slot.offset); });
        return is_used || op.type.is_float() || op.modifiers.has_any({Modifier::exch, Modifier::cas})
                   ? Contact::shows_order
                   : Contact::commutes;
    }
    const bool signals = op.modifiers.has_any({Modifier::volatile_, Modifier::relaxed, Modifier::release});
    return signals || (op.memory == ptx::Memory::load && run.polls) ? Contact::shows_order : Contact::none;
}

Contact contact_of(const Run& run, const std::set<uint32_t>& read) {
    if (run.builtin == builtin_named("malloc") || run.builtin == builtin_named("free")) return Contact::shows_order;
    Contact closest = Contact::none;
    for (const Op& op : run.ops) closest = std::max(closest, contact_of(op, run, read));
    return closest;
}

}  // namespace

void mark_ordered_runs(Program& program) {
    std::vector<Run*> meetings;
    bool shows_order = false;
    for (Routine& routine : program.routines) {
        const std::set<uint32_t> read = slots_read_in(routine);
        for (Run& run : routine.runs) {
            const Contact contact = contact_of(run, read);
            if (contact != Contact::none) meetings.push_back(&run);
            shows_order |= contact == Contact::shows_order;
        }
    }
    for (Run* run : meetings) run->is_ordered = shows_order;
}

}  // namespace ww::sim
