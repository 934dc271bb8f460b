#pragma once

#include "check/bounds.hpp"
#include "check/footprint.hpp"
#include "check/taint.hpp"
#include "race/detector.hpp"
#include "sim/exec/launch_state.hpp"

namespace ww::check {

/// Tells each of the checks what one block does.
class BlockWatch final : public sim::Observer {
public:
    /// Adds what it needs to the launch's watchlist.
    static void watch(const Script& script, sim::LaunchState& launch);

    BlockWatch(const Stage& stage, race::Detector& detector, uint64_t block, const sim::Program& program);

    void reached(const sim::Group& group, const sim::Run& run) override { taint.reached(group, run); }
    void accessing(const sim::Group& group, const sim::Op& op, const Addresses& addresses) override;
    void executed(const sim::Group& group, const sim::Op& op) override;
    void ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) override;
    void exchanged(const sim::Group& group, const sim::Op& op) override;
    void called(const sim::Group& group, const sim::Routine& callee, uint32_t base) override;
    void finished(uint32_t warp) override;
    void arrived(uint32_t warp, uint32_t barrier, bool waits) override;
    void opened(uint32_t barrier, std::span<const uint32_t> waiting) override;
    void joined(uint32_t rank, sim::Observer& peer) override;
    void signalled(uint32_t warp, sim::Gate gate) override { races.release(warp, gate); }
    void delivered(uint32_t warp, sim::Gate gate) override { races.release(warp, gate); }
    void completed(sim::Gate gate) override { races.complete(gate); }
    void passed(uint32_t warp, sim::Gate gate) override { races.acquire(warp, gate); }

    // block_watch_copies.cpp
    void landed(const sim::Group& group, const sim::Op& op, const Addresses& addresses) override;
    void copying(const sim::Group& group, const sim::Transfer& transfer) override;
    void copied(const sim::Transfer& transfer, std::optional<sim::Gate> gate) override;
    void multiplying(const sim::Group& group, const sim::Op& op, std::span<const uint32_t> chunks) override;

    race::Detector::Feed races;
    Taint taint;
    FootprintTaker footprints;
    Trespasses trespasses;

private:
    void visit(const Visit& visit);
    void feed_races(const Visit& visit);
    void feed_stretch(const sim::Transfer& transfer, uint32_t instruction, uint64_t start, uint64_t bytes,
                      void (race::Detector::Feed::*feed)(const race::Access&));
    // These take a capture's addresses.
    uint64_t race_address(uint64_t address) const;
    void wrote_shared(uint64_t address, uint64_t bytes);

    const Stage& stage_;
    uint64_t block_;
    uint32_t unfinished_;
    bool spans_cluster_;
    bool has_cluster_barrier_;
    std::vector<BlockWatch*> peers_;               ///< by rank; none without clusters
    std::map<const std::byte*, uint32_t> frames_;  ///< where each callee's local memory begins
};

}  // namespace ww::check
