#pragma once

#include "capture/capture.hpp"

namespace ww::session {

/// Takes what a Session records, as it happens.
class Sink {
public:
    /// The sink's own number for something that it was given.
    using Entry = size_t;

    virtual ~Sink() = default;

    virtual Entry add(Launch launch, const Device& device) = 0;
    virtual Entry add(Unrecorded launch) = 0;
    virtual void add(checks::Results results) = 0;
    /// What may yet be withdrawn. It is kept if the program crashes first.
    virtual Entry add_for_now(checks::Incident incident) = 0;
    virtual void withdraw(Entry entry) = 0;
    /// The entry stands for one more launch.
    virtual void count(Entry entry) = 0;
};

/// Adds to a capture in memory.
class CaptureSink final : public Sink {
public:
    explicit CaptureSink(Capture& capture) : capture_(capture) {}

    Entry add(Launch launch, const Device& device) override;
    Entry add(Unrecorded launch) override;
    void add(checks::Results results) override { capture_.checks.add(std::move(results)); }
    Entry add_for_now(checks::Incident incident) override;
    void withdraw(Entry entry) override { std::erase(capture_.checks.incidents, provisional_[entry]); }
    void count(Entry entry) override;

private:
    struct Place {
        bool is_recorded = false;
        size_t index = 0;
    };

    Capture& capture_;
    std::vector<checks::Incident> provisional_;
    std::vector<Place> places_;
};

}  // namespace ww::session
