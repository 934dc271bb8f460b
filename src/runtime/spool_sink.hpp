#pragma once

#include <span>

#include "session/sink.hpp"
#include "spool/spool.hpp"

namespace ww::runtime {

class SpoolSink final : public session::Sink {
public:
    SpoolSink(const Spool& spool, const Capture& outline)
        : spool_(spool), outline_(outline), tally_(spool.map_tally()) {}
    ~SpoolSink() override { Spool::unmap(&tally_); }
    SpoolSink(const SpoolSink&) = delete;
    SpoolSink& operator=(const SpoolSink&) = delete;

    Entry add(Launch launch, const Device& device) override;
    Entry add(Unrecorded launch) override;
    void add(checks::Results results) override { write({.device = outline_.device, .checks = std::move(results)}); }
    Entry add_for_now(checks::Incident incident) override {
        return write({.device = outline_.device, .checks = {{std::move(incident)}}});
    }
    void withdraw(Entry entry) override { spool_.withdraw(entry); }
    void count(Entry entry) override { tally_.count(entry); }

    uint64_t launches() const { return launches_; }
    DeedTable& deeds() const { return tally_.deeds; }
    /// For a launch whose trace is yet to come. That may be given on any thread.
    Entry reserve();
    void fill(Entry entry, Launch launch, const Device& device) const;
    /// How many there are, now that more have been found.
    void set_sources(size_t count) { sources_ = count; }

private:
    Entry write(Capture contents) { return write(tally_.next_number(), std::move(contents)); }
    Entry write(Entry number, Capture contents) const;

    const Spool& spool_;
    const Capture& outline_;
    Spool::Tally& tally_;
    uint64_t launches_ = 0;  ///< that were recorded
    std::atomic<size_t> sources_ = outline_.sources.size();
};

}  // namespace ww::runtime
