// What bounds a launch's time: its own, measured or modelled, against what its workload needs of each resource.
#pragma once

#include <array>
#include <optional>

#include "capture/capture.hpp"

namespace ww {

/// What a fix would spare.
struct Relief {
    std::array<double, kResources> of_load{};  ///< the share of each resource's
    double of_waiting = 0;                     ///< and of the time itself, as far as the resources allow

    double& operator[](Resource resource) { return of_load[static_cast<size_t>(resource)]; }
    /// That share of all that the schedulers do.
    static Relief of_instructions(double share);
};

struct Limits {
    enum class Kind : uint8_t {
        resource,     ///< `busiest` does
        latency,      ///< none is busy enough: warps mostly wait for results, or for each other
        idle_sms,     ///< there are too few blocks to go round
        launch_cost,  ///< it is over before it has taken as long as launching it
    };

    /// Nothing if the launch has no workload.
    static std::optional<Limits> of(const Device& device, const Launch& launch);

    Kind kind = Kind::resource;
    Resource busiest = Resource::issue;
    Nanoseconds work;  ///< the launch's time, less its fixed cost
    Nanoseconds launch_cost;
    bool is_timed = false;  ///< `work` comes from the launch's plain time, and not from the model's
    std::array<double, kResources> shares{};  ///< of each one's peak in the whole GPU, over `work`; at most 1
    double spread = 1;                        ///< the blocks of the mean SM over those of the fullest
    uint64_t telling_threads = 0;             ///< about how many would make the launch's fixed cost small

    double share_of(Resource resource) const { return shares[static_cast<size_t>(resource)]; }
    /// The same in the SMs that have most to do.
    double pressure_on(Resource resource) const;
    /// Whether it is large enough for its time to say what a fix would save.
    bool is_telling() const { return kind == Kind::resource || kind == Kind::latency; }
    /// About what share of its time that would be.
    double saving(const Relief& relief) const;
    /// For JSON: a resource's key, or "latency", "idle-sms" or "launch".
    std::string_view key() const;
    /// "DRAM", "latency".
    Message name() const;
    /// `work`, labelled if it was not timed.
    Message worded_work() const;
    /// One sentence, with no full stop.
    Message verdict() const;
};

struct ResourceWords {
    std::string_view key;
    Phrase label;
};

const ResourceWords& words_for(Resource resource);
/// For JSON.
std::string_view key_of(Total total);

double flops_of(const Workload& workload);
/// "1.20 million", for an amount too large to give in full.
Message magnitude(double amount);

/// "About 4 million threads would tell.", or nothing if the launch is large enough.
Message size_advice(const Limits& limits);

}  // namespace ww
