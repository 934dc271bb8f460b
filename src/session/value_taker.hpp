#pragma once

#include <set>

#include "replay/replay.hpp"
#include "session/backend.hpp"
#include "session/terms.hpp"

namespace ww::session {

/// Adds values to a session's launches, and bounds what they cost over all of them. Its failures are never the
/// launch's: that then has no values, and says why.
class ValueTaker {
public:
    /// Both must outlive it.
    ValueTaker(Backend& backend, const Terms& terms) : backend_(backend), terms_(terms) {}

    /// While memory is still as the call finds it.
    void before(const Call& call);
    /// Once the same call has run, and left `launch`.
    values::Trace after(const Call& call, const Launch& launch);

private:
    struct Build {
        const replay::Code& code;
        const ptx::Function& kernel;
        Message problem;  ///< why it is not the debug build
    };

    Build build_for(const Kernel& kernel);
    std::optional<Build> debug_build_for(const Kernel& kernel);
    std::vector<Allocation> memory_for(const Call& call, const ptx::Module& module);
    /// Throws Error if there is none left.
    replay::Effort budget_for(const Call& call);

    Backend& backend_;
    const Terms& terms_;
    std::optional<DebugBuild> debug_;
    std::map<size_t, replay::Code> units_;                      ///< of the debug build, once they are needed
    std::map<const ptx::Module*, replay::Code> plain_modules_;  ///< for kernels that it lacks
    std::set<const Kernel*> seen_;
    replay::Effort spent_;

    std::unique_ptr<replay::Replay> replay_;
    Message why_none_;
};

}  // namespace ww::session
