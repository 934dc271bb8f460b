#pragma once

#include <array>
#include <map>

#include "capture/launch.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

struct Period {
    Nanoseconds start;
    Nanoseconds end;
};

/// Fits each launch into the room that earlier ones leave on the SMs. Those never give way, so a later launch takes
/// all the delay when they compete for a resource.
class SharedSms {
public:
    /// What is known of a launch that has been simulated alone.
    struct Guest {
        LaunchShape shape;
        Resources resources;
        const Workload& workload;
        bool is_cooperative = false;
        Launch* trace = nullptr;  ///< if it was recorded. Its blocks are moved to where and when they now run
    };

    explicit SharedSms(const Profile& profile) : profile_(profile) {}

    Period place(const Guest& guest, Nanoseconds ready);
    /// Forgets the launches that have ended by `now`, and the earliest of too many. Returns when those have ended.
    Nanoseconds drain(Nanoseconds now);

private:
    /// Shares of an SM's block slots, warp slots, registers and shared memory.
    using Load = std::array<double, 4>;

    /// A block in one of its launch's places on an SM.
    struct Sitting {
        uint16_t sm = 0;
        uint16_t seat = 0;
        Period period;
    };

    struct Tenant {
        Load block{};
        Period period;
        std::vector<Sitting> seats;  ///< each from its first block's start to its last one's end
        std::vector<Nanoseconds> busy;
    };

    struct Vacancy {
        uint16_t sm = 0;
        uint16_t seat = 0;
        Period period;
        double crowd = 0;  ///< the most blocks of other launches that it would meet on the SM
    };

    Load load_of(const Guest& guest) const;
    /// From 0, by the positions of its blocks.
    std::vector<Sitting> sittings_alone(const Guest& guest) const;
    /// For each seat, the first stretch from `ready` on that is free for `least`.
    std::vector<Vacancy> vacancies(const Guest& guest, Nanoseconds ready, Nanoseconds least) const;
    std::vector<Sitting> seat(const std::vector<Sitting>& alone, const std::vector<Vacancy>& room) const;
    double slowdown(const Workload& workload, Period period) const;
    std::vector<Sitting> share(const Guest& guest, const std::vector<Sitting>& alone, Nanoseconds ready) const;
    static void move_blocks(Launch& launch, const std::vector<Sitting>& sittings);
    static Period period_of(const std::vector<Sitting>& sittings);

    const Profile& profile_;
    std::multimap<Nanoseconds, Tenant> tenants_;  ///< by their ends
};

}  // namespace ww::sim
