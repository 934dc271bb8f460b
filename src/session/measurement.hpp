#pragma once

#include <functional>

#include "base/diverted_stdout.hpp"
#include "session/checkpoint.hpp"

namespace ww::session {

/// A kernel that may be waiting for its program did not end soon. It has been left running, as the program's own
/// launch, and nothing more can be recorded beside it.
class LeftRunning : public Error {
public:
    using Error::Error;
};

/// Times and traces one legal call on a backend whose probes disturb it. Every run starts from the same memory, and
/// the last leaves it as one launch would. Only the first is heard to print. A call that is not safe to repeat runs
/// only once, with probes.
class Measurement {
public:
    /// Throws Error if a probed copy cannot stand in for the kernel.
    Measurement(Backend& backend, Call call);

    /// One warm-up, then up to Job::repeats timed runs. No runs at all if the call cannot be repeated.
    Timing time_plain();
    /// Runs with probes as often, and returns the last run's trace. Its plain_time is left empty.
    Launch trace();
    /// Puts memory back as it was before any run. False if that cannot be done.
    bool undo();

private:
    Nanoseconds run_first(const std::function<Nanoseconds()>& run);
    Timing repeat(const std::function<Nanoseconds()>& run) const;

    Backend& backend_;
    Call call_;
    std::optional<Message> why_only_once_;
    std::unique_ptr<Checkpoint> checkpoint_;  ///< null if the call runs only once
    Nanoseconds plain_time_;
    std::optional<DivertedStdout> silence_;
    bool has_run_ = false;
};

}  // namespace ww::session
