#pragma once

#include <unordered_set>

#include "race/aliases.hpp"
#include "race/judge.hpp"

namespace ww::race {

/// What was found in one launch, and what could not be looked at.
struct Verdict {
    std::vector<Race> races;
    std::optional<Alias> alias;
    bool shared_is_cut_short = false;
    bool global_is_cut_short = false;
    uint64_t shadow_bytes = 0;
};

/// Finds the races of one launch. Its blocks are fed on any host threads, and what is found depends only on the
/// order in which they are taken.
class Detector {
public:
    /// Takes what one block does, in an order in which it could have happened.
    class Feed {
    public:
        Feed(Detector& detector, uint64_t block);

        /// At a capture's addresses, all in one space. `stored` is null unless it is a plain store.
        void access(uint32_t instruction, uint32_t warp, LaneMask lanes, const Addresses& addresses,
                    const Stored* stored);
        BlockOrder& order() { return order_; }
        /// At a barrier of the whole block, and at its end.
        void end_phase();

    private:
        friend class Detector;

        void check_shared();

        Detector& detector_;
        BlockOrder order_;
        Log shared_;
        Log global_;
        std::optional<Judge> judge_;  ///< of this phase's shared memory
        std::optional<Aliases> aliases_;
        std::unordered_set<uint64_t> racy_phases_;
        Races races_;
        Verdict gaps_;
        uint32_t accesses_ = 0;
    };

    /// `code` must outlive it. `buffer_bytes` is the size of the buffers that the launch is given.
    Detector(const Code& code, const LaunchShape& shape, uint64_t buffer_bytes);

    /// For one finished block at a time.
    void take(Feed& feed);
    Verdict verdict() const;

private:
    bool is_known_clean(uint64_t digest);
    void note_clean(uint64_t digest);

    const Code& code_;
    LaunchShape shape_;
    uint64_t most_log_bytes_;
    Channels channels_;
    Judge global_;
    Races races_;
    Verdict verdict_;

    std::mutex mutex_;
    std::unordered_set<uint64_t> clean_phases_;
};

}  // namespace ww::race
