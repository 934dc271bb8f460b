#pragma once

#include <span>

#include "session/sink.hpp"
#include "spool/spool.hpp"

namespace ww::runtime {

class SpoolSink final : public session::Sink {
public:
    SpoolSink(const Spool& spool, const Capture& outline)
        : spool_(spool), outline_(outline), tally_(spool.map_tally()) {}

    Entry add(Launch launch, const Device& device) override;
    Entry add(Unrecorded launch) override;
    void add(checks::Results results) override { write({.device = outline_.device, .checks = std::move(results)}); }
    Entry add_for_now(checks::Incident incident) override {
        return write({.device = outline_.device, .checks = {{std::move(incident)}}});
    }
    void withdraw(Entry entry) override { spool_.withdraw(entry); }
    void count(Entry entry) override { tally_.count(entry); }

    uint64_t launches() const { return launches_; }

private:
    Entry write(Capture entry);

    const Spool& spool_;
    const Capture& outline_;
    Spool::Tally& tally_;
    uint64_t launches_ = 0;  ///< that were recorded
};

}  // namespace ww::runtime
