#include "check/block_watch.hpp"

#include "sim/exec/context.hpp"

namespace ww::check {
namespace {

using ptx::Modifier;
using ptx::Space;

/// mbarrier.init and st.bulk, which write as no store does.
bool fills_shared(const sim::Op& op) {
    return (op.opcode == sim::Opcode::mbarrier && op.mode == Modifier::init) ||
           (op.opcode == sim::Opcode::st && op.has(Modifier::bulk));
}

bool reaches_grid(const sim::Op& op) { return !op.has(Modifier::cta); }

}  // namespace

void BlockWatch::watch(const Script& script, sim::LaunchState& launch) {
    for (const Script::Reach& reach : script.reaches)
        launch.watchlist[reach.op].accessing |= !reach.is_follower && !reach.is_transfer;
    for (const sim::Routine& routine : launch.program.routines) {
        for (const sim::Run& run : routine.runs) {
            for (const sim::Op& op : run.ops) {
                launch.watchlist[op.number].executed |= op.statement->sync() == ptx::Sync::fence ||
                                                        fills_shared(op) || op.opcode == sim::Opcode::wgmma_wait;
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
      unfinished_(stage.shape.warps_per_block()),
      spans_cluster_(detector.spans_clusters()),
      has_cluster_barrier_(program.has_cluster_barrier) {}

void BlockWatch::joined(uint32_t rank, sim::Observer& peer) {
    auto* const watch = dynamic_cast<BlockWatch*>(&peer);
    if (watch == nullptr) return;
    if (rank == 0) races.join(watch->races);
    peers_.push_back(watch);
}

uint64_t BlockWatch::race_address(uint64_t address) const {
    if (!spans_cluster_ || !is_shared(address)) return without_rank(address);
    return address != without_rank(address) ? address : address | cluster_offset(stage_.shape.rank_of(block_), 0);
}

void BlockWatch::wrote_shared(uint64_t address, uint64_t bytes) {
    const uint32_t rank = rank_in(static_cast<uint32_t>(address)).value_or(kMostClusterBlocks);
    (rank < peers_.size() ? peers_[rank]->taint : taint)
        .wrote_shared(static_cast<int64_t>(address & kSharedMask) - kSharedBias, static_cast<uint32_t>(bytes));
}

void BlockWatch::finished(uint32_t warp) {
    if (has_cluster_barrier_) races.release(warp, sim::kClusterGate);
    if (--unfinished_ == 0) races.end_phase();
}

void BlockWatch::feed_races(const Visit& visit) {
    const race::Instruction& facts = stage_.script.code.instructions[visit.instruction];
    const uint32_t warp = visit.group.warp;
    Addresses addresses = visit.addresses;
    if (visit.space == Space::shared && spans_cluster_) {
        for_each_lane(visit.lanes, [&](uint32_t lane) { addresses[lane] = race_address(visit.captured(lane)); });
    } else if (visit.space == Space::shared) {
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
        races.access({visit.instruction, warp, visit.lanes, addresses, &values});
    } else {
        races.access({visit.instruction, warp, visit.lanes, addresses});
    }
    if (facts.signals) races.order().signal(warp, places);
}

void BlockWatch::visit(const Visit& visit) {
    const auto frame = frames_.find(visit.group.frame);
    if (spans_cluster_ && visit.space == Space::shared) {
        Addresses own{};
        for_each_lane(visit.lanes, [&](uint32_t lane) {
            const uint64_t address = visit.captured(lane);
            const bool is_remote = address != without_rank(address);
            own[lane] = is_remote ? visit.addresses[lane] & kSharedMask : visit.addresses[lane];
            if (is_remote && visit.op.memory == ptx::Memory::store) wrote_shared(address, visit.op.bytes);
        });
        check_bounds(stage_, block_, {visit.group, visit.op, visit.instruction, visit.space, visit.lanes, own}, 0,
                     trespasses);
    } else {
        check_bounds(stage_, block_, visit, frame != frames_.end() ? frame->second : 0, trespasses);
    }
    taint.accessing(visit);
    if (visit.space == Space::global) footprints.accessing(visit);
    if (stage_.shape.threads() == 1 && visit.op.route == Route::plain) return;
    // The whole warp makes a matrix's accesses together.
    const bool meets = visit.op.route == Route::matrix || visit.op.route == Route::fragment;
    if (meets) races.order().meet(visit.group.warp, kAllLanes, true);
    if (visit.space == Space::shared ||
        (visit.space == Space::global && !stage_.targets[visit.instruction].is_quiet))
        feed_races(visit);
    if (meets) races.order().meet(visit.group.warp, kAllLanes, true);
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
    if (op.statement->sync() == ptx::Sync::fence) return races.order().fence(group.warp, reaches_grid(op));
    if (op.opcode == sim::Opcode::wgmma_wait)
        return races.await_products(group.warp, static_cast<uint32_t>(group.read(op.inputs[0], 0)));
    for_each_lane(fills_shared(op) && op.inputs.size() >= 2 ? group.lanes : 0, [&](uint32_t lane) {
        wrote_shared(shared_address(static_cast<uint32_t>(group.context->address_of(op, lane))),
                     op.has(Modifier::bulk) ? group.read(op.inputs[1], lane) : sizeof(uint64_t));
    });
}

void BlockWatch::ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) {
    taint.ran(group, run, chosen);
    if (run.end == sim::Run::End::barrier && run.last.opcode == sim::Opcode::wgmma_commit && chosen != 0)
        races.commit_products(group.warp);
}

void BlockWatch::exchanged(const sim::Group& group, const sim::Op& op) {
    const bool orders_stores = op.opcode == sim::Opcode::warp_sync;
    if (op.inputs.empty()) return;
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
    if (waiting.size() < unfinished_ || barrier >= sim::kBarriers) return races.order().open(barrier, waiting);
    races.end_phase();
    taint.pass_barrier();
}

}  // namespace ww::check
