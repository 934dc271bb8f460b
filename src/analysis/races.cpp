#include "analysis/races.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>

namespace ww {
namespace {

using Races = std::map<std::pair<SourceLine, SourceLine>, Race>;

/// Some lanes of one event. A block's steps are sorted into phases by how many barriers those lanes have passed.
struct Step {
    size_t warp = 0;
    size_t event = 0;
    LaneMask lanes = 0;
};

/// For each lane of a warp, how many of its __syncwarp() calls are known to have happened.
using LaneClock = std::array<uint32_t, kWarpSize>;

/// The order that __syncwarp() gives the lanes of one warp.
class WarpOrder {
public:
    void sync(uint32_t lane, LaneMask members) {
        std::shared_ptr<Meeting>& meeting = open_[members];
        if (!meeting || has_lane(meeting->arrived, lane)) meeting = std::make_shared<Meeting>();
        meeting->arrived |= 1U << lane;
        ++catch_up(lane)[lane];
        join(meeting->clock, clocks_[lane]);
        waiting_[lane] = meeting;
    }

    /// A lane learns from a meeting when it next acts, by which time the others have all arrived.
    LaneClock& catch_up(uint32_t lane) {
        if (const auto meeting = std::exchange(waiting_[lane], nullptr)) join(clocks_[lane], meeting->clock);
        return clocks_[lane];
    }

private:
    struct Meeting {
        LaneMask arrived = 0;
        LaneClock clock{};
    };

    static void join(LaneClock& into, const LaneClock& other) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) into[lane] = std::max(into[lane], other[lane]);
    }

    std::array<LaneClock, kWarpSize> clocks_{};
    std::array<std::shared_ptr<Meeting>, kWarpSize> waiting_;
    std::map<LaneMask, std::shared_ptr<Meeting>> open_;
};

/// The accesses of one block between two barriers.
class PhaseCheck {
public:
    PhaseCheck(const Launch& launch, const std::vector<Step>& steps, Races& races)
        : launch_(launch), steps_(steps), races_(races) {}

    void run() {
        find_contested_words();
        if (std::ranges::none_of(words_, [](const auto& entry) { return entry.second.is_contested(); })) return;
        find_signals();
        std::map<size_t, WarpOrder> orders;
        for (const Step& step : steps_) {
            const Event& event = launch_.events[step.event];
            WarpOrder& order = orders[step.warp];
            if (launch_.site_of(event).kind == SiteKind::warp_sync) {
                for_each_lane(step.lanes, [&](uint32_t lane) {
                    order.sync(lane,
                               static_cast<LaneMask>(event.address() + launch_.patterns[event.pattern][lane]));
                });
            }
            for_each_touch(step, false, [&](Touch touch, uint64_t word) {
                const auto found = words_.find(word);
                if (found != words_.end() && found->second.is_contested())
                    check(found->second, touch, word, order.catch_up(touch.side.lane));
            });
        }
    }

private:
    struct Touch {
        Race::Side side;
        uint8_t bytes = 0;  ///< a bit for each of the word's
        uint32_t clock = 0;
    };

    struct Word {
        size_t first_thread = 0;
        bool several_threads = false;
        bool has_plain_access = false;
        std::array<std::vector<Touch>, 2> touches;  ///< those that only read, and the others

        bool is_contested() const { return several_threads && has_plain_access; }
    };

    /// The first event at which a warp read a signal, and the last at which it gave one.
    struct Signals {
        size_t first_observed = SIZE_MAX;
        size_t last_given = 0;
    };

    const Access& access_of(const Touch& touch) const { return launch_.sites[touch.side.at.site].access; }

    template <class Visit>
    void for_each_touch(const Step& step, bool writes_only, Visit&& visit) const {
        const Event& event = launch_.events[step.event];
        if (launch_.site_of(event).kind != SiteKind::access) return;
        for (uint32_t site = event.site; site <= event.site + launch_.site_of(event).access.followers; ++site) {
            const Access& access = launch_.sites[site].access;
            if (writes_only && access.operation == Operation::load) continue;
            for_each_lane(step.lanes, [&](uint32_t lane) {
                const uint64_t address = event.address() + launch_.patterns[event.pattern][lane] + access.offset;
                if (!is_shared(address)) return;
                const auto bytes = static_cast<uint8_t>(lowest_lanes(std::min<uint32_t>(access.bytes, kBankBytes))
                                                        << address % kBankBytes);
                for (uint32_t at = 0; at < access.bytes; at += kBankBytes)
                    visit(Touch{{{step.warp, step.event, site}, lane}, bytes}, (address + at) / kBankBytes);
            });
        }
    }

    /// Only a word that is written, and used by two threads, needs a closer look.
    void find_contested_words() {
        const auto thread_of = [](const Touch& touch) { return touch.side.at.warp * kWarpSize + touch.side.lane; };
        for (const Step& step : steps_)
            for_each_touch(step, true,
                           [&](Touch touch, uint64_t word) { words_.try_emplace(word, Word{thread_of(touch)}); });
        if (words_.empty()) return;
        for (const Step& step : steps_) {
            for_each_touch(step, false, [&](Touch touch, uint64_t word) {
                const auto found = words_.find(word);
                if (found == words_.end()) return;
                found->second.several_threads |= thread_of(touch) != found->second.first_thread;
                found->second.has_plain_access |= !access_of(touch).synchronizes;
            });
        }
    }

    void find_signals() {
        for (const Step& step : steps_) {
            const Access& access = launch_.site_of(launch_.events[step.event]).access;
            Signals& signals = signals_[step.warp];
            if (access.observes) signals.first_observed = std::min(signals.first_observed, step.event);
            if (access.synchronizes && access.operation != Operation::load) signals.last_given = step.event;
        }
    }

    /// Whether a lock or a flag could lie between them. Values are not recorded, so it gets the benefit of the
    /// doubt.
    bool may_be_signalled(const AccessAt& before, const AccessAt& after) const {
        return before.event < signals_.at(before.warp).last_given &&
               signals_.at(after.warp).first_observed < after.event;
    }

    /// Threads that all store one value, such as a flag, agree on the result whatever their order.
    bool store_alike(const Touch& a, const Touch& b) const {
        if (access_of(a).operation != Operation::store || access_of(b).operation != Operation::store ||
            launch_.sites[a.side.at.site].where != launch_.sites[b.side.at.site].where)
            return false;
        const auto index = [&](const Touch& touch) {
            return launch_.shape.block.index_of(touch.side.at.warp % launch_.shape.warps_per_block() * kWarpSize +
                                                touch.side.lane);
        };
        const uint8_t axes = access_of(a).value_axes | access_of(b).value_axes;
        for (int axis = 0; axis < 3; ++axis) {
            if ((axes >> axis & 1) != 0 && index(a)[axis] != index(b)[axis]) return false;
        }
        return true;
    }

    bool races(const Touch& earlier, const Touch& touch, const LaneClock& clock) const {
        const Race::Side& a = earlier.side;
        const Race::Side& b = touch.side;
        if ((earlier.bytes & touch.bytes) == 0 ||
            (access_of(earlier).synchronizes && access_of(touch).synchronizes))
            return false;
        if (a.at.warp == b.at.warp && (a.lane == b.lane || clock[a.lane] > earlier.clock)) return false;
        return !may_be_signalled(a.at, b.at) && !may_be_signalled(b.at, a.at) && !store_alike(earlier, touch);
    }

    void check(Word& word, Touch touch, uint64_t number, const LaneClock& clock) {
        const bool writes = access_of(touch).operation != Operation::load;
        for (size_t list = writes ? 0 : 1; list < 2; ++list) {
            for (const Touch& earlier : word.touches[list]) {
                if (!races(earlier, touch, clock)) continue;
                const Race race{
                    list == 1 ? earlier.side : touch.side, list == 1 ? touch.side : earlier.side,
                    number * kBankBytes + std::countr_zero(static_cast<uint8_t>(earlier.bytes & touch.bytes))};
                races_.try_emplace(
                    std::minmax(launch_.sites[race.writer.at.site].where, launch_.sites[race.other.at.site].where),
                    race);
                break;
            }
        }
        // The first and the latest say the most about a word that a whole block uses.
        constexpr size_t kRemembered = 96;
        std::vector<Touch>& own = word.touches[writes ? 1 : 0];
        if (own.size() == kRemembered) own.erase(own.begin() + kRemembered / 3, own.begin() + 2 * kRemembered / 3);
        touch.clock = clock[touch.side.lane];
        own.push_back(touch);
    }

    const Launch& launch_;
    const std::vector<Step>& steps_;
    Races& races_;
    std::unordered_map<uint64_t, Word> words_;
    std::map<size_t, Signals> signals_;
};

std::vector<std::vector<Step>> phases_of(const Launch& launch, size_t block) {
    std::vector<std::vector<Step>> phases(1);
    const uint32_t per_block = launch.shape.warps_per_block();
    for (size_t warp = block * per_block; warp < (block + 1) * per_block; ++warp) {
        std::map<size_t, LaneMask> lanes_by_phase{{0, kAllLanes}};
        const Warp& record = launch.warps[warp];
        for (size_t at = record.first_event; at < record.first_event + record.event_count; ++at) {
            const Event& event = launch.events[at];
            const Site& site = launch.site_of(event);
            if (site.kind == SiteKind::barrier) {
                for (const auto& [phase, lanes] : std::exchange(lanes_by_phase, {})) {
                    if ((lanes & ~event.active) != 0) lanes_by_phase[phase] |= lanes & ~event.active;
                    if ((lanes & event.active) != 0) lanes_by_phase[phase + 1] |= lanes & event.active;
                }
                phases.resize(std::max(phases.size(), lanes_by_phase.rbegin()->first + 1));
            }
            const bool may_be_shared = site.kind == SiteKind::access &&
                                       (is_shared(event.address()) || site.access.region == Access::kNoRegion);
            if (!may_be_shared && site.kind != SiteKind::warp_sync && !site.access.synchronizes) continue;
            for (const auto& [phase, lanes] : lanes_by_phase) {
                if ((lanes & event.active) != 0) phases[phase].push_back({warp, at, lanes & event.active});
            }
        }
    }
    return phases;
}

/// The same for phases that do the same to shared memory, in whichever block.
uint64_t signature_of(const Launch& launch, const std::vector<Step>& steps) {
    uint64_t hash = 0;
    for (const Step& step : steps) {
        const Event& event = launch.events[step.event];
        const bool is_global = launch.site_of(event).kind == SiteKind::access && !is_shared(event.address());
        for (const uint64_t part :
             {uint64_t{event.site} << 32 | step.lanes,
              step.warp % launch.shape.warps_per_block() << 32 | event.pattern, is_global ? 0 : event.detail})
            hash = mix_bits(hash ^ part);
    }
    return hash;
}

}  // namespace

std::vector<Race> find_races(const Launch& launch) {
    if (launch.level < ProbeLevel::memory || launch.has_other_orderings() ||
        launch.plain.static_shared + launch.shape.dynamic_shared == 0)
        return {};
    Races races;
    std::set<uint64_t> seen;
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        if (!launch.blocks[block].has_events) continue;
        for (const std::vector<Step>& steps : phases_of(launch, block)) {
            if (seen.insert(signature_of(launch, steps)).second) PhaseCheck(launch, steps, races).run();
        }
    }
    std::vector<Race> all;
    all.reserve(races.size());
    for (const auto& [lines, race] : races) all.push_back(race);
    return all;
}

}  // namespace ww
