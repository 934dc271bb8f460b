#pragma once

#include <cstdint>
#include <map>

#include "../../shims/host/bridge.hpp"

namespace ww::runtime {

/// Which of the work that a program has queued it has also waited for. It goes by the program's calls, so the
/// answer is the same however fast the device is.
class StreamOrder {
public:
    /// A piece of work.
    struct Ticket {
        const void* stream = nullptr;
        uint64_t number = 0;
    };

    /// After each call that succeeded. The ticket is for whatever it queued.
    Ticket follow(const bridge::HostCall& call);
    bool has_waited_for(Ticket ticket) const;
    /// Whether it has waited for anything since then.
    bool has_waited_since(Ticket ticket) const { return latest_wait_ > ticket.number; }

private:
    /// For each stream, the latest work that is known to have ended.
    using Clock = std::map<const void*, uint64_t>;

    struct Stream {
        Clock clock;
        bool is_non_blocking = false;
    };

    static void join(Clock& into, const Clock& other);
    Clock& enqueue(const void* stream);

    std::map<const void*, Stream> streams_;
    std::map<const void*, Clock> events_;
    Clock host_;
    uint64_t all_ended_ = 0;  ///< work up to this number, whatever its stream
    uint64_t latest_ = 0;
    uint64_t latest_wait_ = 0;
};

}  // namespace ww::runtime
