#pragma once

#include <mutex>

#include "check/examination.hpp"
#include "session/backend.hpp"
#include "session/likeness.hpp"
#include "session/open_gaps.hpp"
#include "session/terms.hpp"
#include "sim/exec/context.hpp"

namespace ww::session {

/// Looks for mistakes in a session's launches: as the simulator runs them, or in a rehearsal before a GPU does.
class Checks {
public:
    /// All three must outlive it.
    Checks(Backend& backend, const Terms& terms, Sink& sink);

    /// Safe on any thread, and never waits for a launch.
    void tell(const check::MemoryChange& change);
    /// A launch has run that was not followed.
    void missed(const Kernel& kernel, const Likeness& launch);

    /// Follows one launch, from before it begins. There is one at a time.
    class Turn {
    public:
        /// `ordinal` is as in Launch.
        Turn(Checks& checks, const Call& call, uint64_t ordinal);
        ~Turn();
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

        /// Once the call has run. `launch` is its trace, values included.
        checks::Results conclude(const Launch& launch) { return results(&launch); }
        /// The same for a launch with no trace. What is new goes to the sink.
        void conclude();
        /// The same for one that was stopped. Gives the fault with its line and its cause, if those can be found.
        KernelFault conclude(const KernelFault& fault);

    private:
        void rehearse();
        check::Atlas atlas(const Launch* launch) const;
        std::vector<checks::Coverage> coverage() const;
        void look_for_gaps(const check::Atlas& atlas);
        void tell_host();
        checks::Results results(const Launch* launch);

        Checks& checks_;
        const Call& call_;
        checks::Incident subject_;  ///< the kernel, the shape and the ordinal
        bool is_librarys_;
        std::vector<Allocation> memory_;
        check::Examination examination_;
        std::optional<sim::ThreadFault> rehearsed_fault_;
        Message why_not_;
    };

private:
    void apply(const check::MemoryChange& change);
    /// Managed memory can be written by calls that are not followed, such as scanf().
    void look_at_managed_memory();

    Backend& backend_;
    const Terms& terms_;
    Sink& sink_;
    check::Scripts scripts_;
    check::Contents contents_;
    OpenGaps gaps_{sink_};
    std::vector<checks::Extent> untouched_;  ///< managed memory
    std::map<const Kernel*, std::vector<Likeness>> rehearsed_launches_;
    bool has_unseen_writers_ = false;
    uint64_t rehearsed_ = 0;  ///< instructions
    /// What has been reported for launches with no trace.
    std::set<std::tuple<checks::Check, std::string, SourceLine>> reported_;
    std::map<std::string, uint32_t> faulty_launches_;  ///< by kernel
    std::set<std::pair<checks::Check, std::string>> reported_coverage_;

    std::mutex mutex_;
    bool is_in_turn_ = false;
    std::vector<check::MemoryChange> waiting_;  ///< for that to end
};

}  // namespace ww::session
