#pragma once

#include <future>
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

    /// While memory is still as the call finds it. The second run may go on beside the launch, and then the result
    /// is valid, and must be waited for.
    [[nodiscard]] std::future<void> before(const Call& call);
    /// Once both runs of the same call have ended, and left `launch`.
    values::Trace after(const Call& call, const Launch& launch);

private:
    struct Build {
        const replay::Code& code;
        const ptx::Function& kernel;
        Message problem;  ///< why it is not the debug build
    };

    Build build_for(const Call& call);
    Build twin_for(const Call& call);
    std::optional<Build> debug_build_for(const Kernel& kernel);
    std::vector<Allocation> memory_for(const Call& call, const ptx::Module& module);
    /// Throws Error if there is none left.
    replay::Effort budget_for(const Call& call);
    /// Says whether there was little enough to copy.
    bool copy_inputs(const std::vector<Allocation>& memory);
    void download(uint64_t from, std::span<std::byte> bytes);
    /// A failure of `step` becomes the reason why there are no values.
    void attempt(const std::function<void()>& step);

    Backend& backend_;
    const Terms& terms_;
    std::optional<DebugBuild> debug_;
    std::map<size_t, replay::Code> units_;                      ///< of the debug build, once they are needed
    std::map<const ptx::Module*, replay::Code> plain_modules_;  ///< for kernels that it lacks
    std::map<const Kernel*, std::pair<std::shared_ptr<const Description>, std::unique_ptr<replay::Code>>> twins_;
    std::set<const Kernel*> seen_;
    replay::Effort spent_;

    std::map<uint64_t, Bytes> inputs_;  ///< by address, while the launch is changing the originals
    std::unique_ptr<replay::Replay> replay_;
    Message why_none_;
};

}  // namespace ww::session
