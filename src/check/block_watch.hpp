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
    void ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) override {
        taint.ran(group, run, chosen);
    }
    void exchanged(const sim::Group& group, const sim::Op& op) override;
    void called(const sim::Group& group, const sim::Routine& callee, uint32_t base) override;
    void finished(uint32_t /*warp*/) override {
        if (--unfinished_ == 0) races.end_phase();
    }
    void arrived(uint32_t warp, uint32_t barrier, bool waits) override;
    void opened(uint32_t barrier, std::span<const uint32_t> waiting) override;

    race::Detector::Feed races;
    Taint taint;
    FootprintTaker footprints;
    Trespasses trespasses;

private:
    void visit(const Visit& visit);
    void feed_races(const Visit& visit);

    const Stage& stage_;
    uint64_t block_;
    uint32_t unfinished_;
    std::map<const std::byte*, uint32_t> frames_;  ///< where each callee's local memory begins
};

}  // namespace ww::check
