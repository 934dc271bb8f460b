#pragma once

#include <memory>

#include "session/backend.hpp"
#include "session/terms.hpp"

namespace ww::session {

/// Looks for some kinds of mistake in all of a session's launches. It bounds what it reports, and never throws.
class Checker {
public:
    virtual ~Checker() = default;

    /// While memory is still as the call finds it. Gives what is to follow the launch if the simulator runs it, or
    /// null. `ordinal` is as in Launch.
    virtual sim::Inspector* before(const Call& call, uint64_t ordinal) = 0;
    /// Once the call has run, or has been stopped. `launch` is its trace, values included; null if it has none.
    virtual checks::Results after(const Call& call, const Launch* launch) = 0;
};

// The backend and the terms must outlive what these give.
std::unique_ptr<Checker> make_race_checker(Backend& backend, const Terms& terms);
std::unique_ptr<Checker> make_contents_checker(Backend& backend, const Terms& terms);

}  // namespace ww::session
