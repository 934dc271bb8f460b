#pragma once

#include "session/backend.hpp"
#include "session/checks.hpp"
#include "session/ledger.hpp"
#include "session/value_taker.hpp"

namespace ww::session {

/// The launch is not legal, and did not run.
class Refusal : public InputError {
public:
    /// The limits that CUDA's error codes tell apart.
    enum class Limit : uint8_t { shape, registers, resident_blocks, other };

    Refusal(Limit broken, Message why) : InputError(std::move(why)), limit(broken) {}

    Limit limit;
};

/// A program's launch cannot be recorded. It did not run, or was undone, so the program can still make it.
class Declined : public Error {
public:
    using Error::Error;
};

struct Promise {
    uint64_t ordinal = 0;
    std::string arguments;
};

/// The one way to record: it checks each launch, decides whether to keep it, runs it on the backend, and tells the
/// sink. It is for one thread at a time.
class Session {
public:
    Session(Backend& backend, Sink& sink, Terms terms)
        : backend_(backend), ledger_(std::move(terms), sink), checks_(backend, ledger_.terms(), sink) {}

    /// Whether launch() would record it. A client that stands beside a real driver leaves the rest to that.
    bool wants(const Kernel& kernel, const Likeness& launch);

    /// Carries out the call, recorded if it is wanted, and returns the kernel's time, or 0 if that is not known.
    /// After a Refusal or a Declined, a client that goes on says what became of the launch, with one of the
    /// functions below. Any other Error has been noted, and only after a KernelFault or a LeftRunning can the
    /// client go on.
    Nanoseconds launch(const Call& call);

    /// Throws Refusal unless the call is legal.
    void check(const Call& call) const;
    /// In place of launch(), for a wanted call that the client has queued with an OpenTracer's kernel. It puts the
    /// trace in `entry` later, with what is returned here, once Ledger::describe() has seen it.
    Promise promise(const Call& call, Sink::Entry entry, uint64_t bytes);

    /// A launch ran without the session. `reason` says why, unless it was just not wanted.
    void ran_elsewhere(const Kernel& kernel, const Likeness& launch, const Message& reason = {});
    /// A launch never ran. `reason` is a Refusal's message, or else the driver's own verdict, in place of which a
    /// limit that the shape breaks is named.
    void was_refused(const Kernel& kernel, const LaunchShape& shape, const Message& reason);

    /// The device has been reset, and so has recovered from any fault.
    void reset() { has_faulted_ = false; }

    Ledger& ledger() { return ledger_; }

private:
    Nanoseconds run_checked(const Call& call, bool is_recorded);
    Nanoseconds record(const Call& call, Checks::Turn& checks);
    /// Nothing if the launch ran and yet left no trace.
    std::optional<Launch> measure(const Call& call);

    Backend& backend_;
    Ledger ledger_;
    ValueTaker values_{backend_, ledger_.terms()};
    Checks checks_;
    bool has_faulted_ = false;  ///< so every later launch fails for that one reason, and is not worth noting
};

}  // namespace ww::session
