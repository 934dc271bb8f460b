#include "check/block_watch.hpp"

#include "sim/exec/context.hpp"

namespace ww::check {
namespace {

using ptx::Modifier;
using ptx::Space;

bool reaches_grid(const sim::Op& op) { return !op.has(Modifier::cta); }

}  // namespace

void BlockWatch::watch(const Script& script, sim::LaunchState& launch) {
    for (const Script::Reach& reach : script.reaches) launch.watchlist[reach.op].accessing |= !reach.is_follower;
    for (const sim::Routine& routine : launch.program.routines) {
        for (const sim::Run& run : routine.runs) {
            for (const sim::Op& op : run.ops) {
                const ptx::Sync sync = op.statement->sync();
                launch.watchlist[op.number].executed |=
                    sync == ptx::Sync::fence || sync == ptx::Sync::mbarrier || op.has(Modifier::bulk);
            }
        }
    }
}

BlockWatch::BlockWatch(const Stage& stage, race::Detector& detector, uint64_t block, const sim::Program& program)
    : races(detector, block),
      taint(stage, block, program.dynamic_shared_offset + stage.shape.dynamic_shared,
            program.routines.front().stack_bytes > 0 ? program.routines.front().local_bytes : 0),
      footprints(stage, block),
      stage_(stage),
      block_(block),
      unfinished_(stage.shape.warps_per_block()) {}

void BlockWatch::feed_races(const Visit& visit) {
    const race::Instruction& facts = stage_.script.code.instructions[visit.instruction];
    const uint32_t warp = visit.group.warp;
    Addresses addresses = visit.addresses;
    if (visit.space == Space::shared) {
        for (uint64_t& address : addresses) address = shared_address(static_cast<uint32_t>(address));
    }
    std::vector<uint64_t> places;
    for_each_lane(facts.observes || facts.signals ? visit.lanes : 0, [&](uint32_t lane) {
        if (places.empty() || places.back() != addresses[lane]) places.push_back(addresses[lane]);
    });
    if (visit.op.modifiers.has_any({Modifier::release, Modifier::acq_rel}))
        races.order().fence(warp, reaches_grid(visit.op));
    if (facts.observes) races.order().observe(warp, places);
    if (facts.operation == Operation::store) {
        race::Stored values{};
        if (const sim::Slot word = visit.op.inputs.back();
            visit.op.inputs.size() == 2 && facts.bytes == 4 && word.bytes == 4) {
            std::copy_n(sim::lanes_of<uint32_t>(visit.group.frame, word), kWarpSize, values.begin());
        } else {
            for_each_lane(visit.lanes, [&](uint32_t lane) { values[lane] = visit.stored(lane); });
        }
        races.access(visit.instruction, warp, visit.lanes, addresses, &values);
    } else {
        races.access(visit.instruction, warp, visit.lanes, addresses, nullptr);
    }
    if (facts.signals) races.order().signal(warp, places);
}

void BlockWatch::visit(const Visit& visit) {
    const auto frame = frames_.find(visit.group.frame);
    check_bounds(stage_, block_, visit, frame != frames_.end() ? frame->second : 0, trespasses);
    taint.accessing(visit);
    if (visit.space == Space::global) footprints.accessing(visit);
    if (stage_.shape.threads() == 1) return;
    if (visit.space == Space::shared ||
        (visit.space == Space::global && !stage_.targets[visit.instruction].is_quiet))
        feed_races(visit);
}

void BlockWatch::accessing(const sim::Group& group, const sim::Op& op, const Addresses& addresses) {
    const uint32_t instruction = stage_.script.instruction_of[op.number];
    if (instruction == Script::kNone || stage_.script.reaches[instruction].is_follower) return;
    if (op.space != Space::generic) return visit({group, op, instruction, op.space, group.lanes, addresses});
    for (const Space space : {Space::global, Space::shared, Space::local}) {
        LaneMask lanes = 0;
        for_each_lane(group.lanes, [&](uint32_t lane) {
            lanes |= sim::space_at(op.space, addresses[lane]) == space ? 1U << lane : 0;
        });
        if (lanes != 0) visit({group, op, instruction, space, lanes, addresses});
    }
}

void BlockWatch::executed(const sim::Group& group, const sim::Op& op) {
    const ptx::Sync sync = op.statement->sync();
    if (sync == ptx::Sync::fence) return races.order().fence(group.warp, reaches_grid(op));
    if (op.inputs.size() < 2 || (sync != ptx::Sync::mbarrier && !op.has(Modifier::bulk))) return;
    for_each_lane(group.lanes, [&](uint32_t lane) {
        const auto offset = static_cast<uint32_t>(group.context->address_of(op, lane));
        const std::array place{shared_address(offset)};
        if (sync != ptx::Sync::mbarrier) {
            taint.wrote_shared(offset, static_cast<uint32_t>(group.read(op.inputs[1], lane)));
        } else if (op.mode == Modifier::init) {
            taint.wrote_shared(offset, sizeof(uint64_t));
        } else if (op.mode == Modifier::test_wait || op.mode == Modifier::try_wait) {
            races.order().observe(group.warp, place);
        } else {
            races.order().fence(group.warp, false);
            races.order().signal(group.warp, place);
        }
    });
}

void BlockWatch::exchanged(const sim::Group& group, const sim::Op& op) {
    const bool orders_stores = op.opcode == sim::Opcode::warp_sync;
    for (LaneMask left = group.lanes; left != 0;) {
        const LaneMask members =
            static_cast<LaneMask>(group.read(op.inputs.back(), first_lane(left))) | 1U << first_lane(left);
        races.order().meet(group.warp, members, orders_stores);
        left &= ~members;
    }
}

void BlockWatch::called(const sim::Group& group, const sim::Routine& callee, uint32_t base) {
    frames_[group.frame] = base;
    taint.called(group, callee, base);
}

void BlockWatch::arrived(uint32_t warp, uint32_t barrier, bool /*waits*/) { races.order().arrive(warp, barrier); }

void BlockWatch::opened(uint32_t barrier, std::span<const uint32_t> waiting) {
    if (waiting.size() < unfinished_) return races.order().open(barrier, waiting);
    races.end_phase();
    taint.pass_barrier();
}

}  // namespace ww::check
