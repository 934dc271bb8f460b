#pragma once

#include "check/atlas.hpp"
#include "check/block_watch.hpp"
#include "sim/exec/inspector.hpp"

namespace ww::check {

/// By kernel. They are written when first needed.
using Scripts = std::map<const ptx::Function*, Script>;

/// All the checks of one simulated launch.
class Examination final : public sim::Inspector {
public:
    /// The arguments must outlive it. `memory` is all that the kernel can reach.
    Examination(const Job& job, const std::vector<Bytes>& parameters, const std::vector<Allocation>& memory,
                Contents& contents, Scripts& scripts)
        : job_(job), parameters_(parameters), memory_(memory), contents_(contents), scripts_(scripts) {}

    void begin(sim::LaunchState& launch) override;
    std::shared_ptr<sim::Observer> observe(uint64_t block) override;
    void finished(const sim::BlockResult& result, sim::Observer& observer) override;

    /// What the blocks that have finished were seen to do.
    struct Evidence {
        Stage stage;
        race::Detector detector;
        std::map<uint32_t, StaleRead> stale_reads;  ///< by op
        Trespasses trespasses;
        Footprints footprints;
        Stray stray;
        uint64_t blocks = 0;
        bool has_printed = false;

        Evidence(Stage setting, uint64_t buffer_bytes)
            : stage(std::move(setting)), detector(stage.script.code, stage.shape, buffer_bytes) {}
        bool has_every_block() const { return blocks == stage.shape.blocks(); }
    };

    /// Null if the launch never began.
    const Evidence* evidence() const { return evidence_.get(); }
    /// The value of a root that is a parameter or a variable; 0 for any other.
    uint64_t value_of(const Roots::value_type& root) const;
    /// What was seen is not to be trusted.
    void discard();
    /// Tells the contents what the launch wrote. If some blocks were not seen, that may be all that it can write.
    void settle();

private:
    Stage::Target target_of(const Script::Reach& reach) const;

    const Job& job_;
    const std::vector<Bytes>& parameters_;
    const std::vector<Allocation>& memory_;
    Contents& contents_;
    Scripts& scripts_;
    const sim::Program* program_ = nullptr;  ///< only while blocks run
    std::unique_ptr<Evidence> evidence_;
    bool writes_anywhere_ = false;
    std::set<Contents::Buffer*> may_write_;
};

}  // namespace ww::check
