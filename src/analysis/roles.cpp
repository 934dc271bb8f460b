#include "analysis/roles.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace ww {
namespace {

struct Conduct {
    std::set<std::pair<SourceLine, SourceLine>> waits;  ///< by line, since the compiler may copy one
    bool fills = false;
    bool reads = false;
};

Conduct conduct_of(const Launch& launch, const Warp& warp) {
    Conduct conduct;
    for (const Event& event : launch.events_of(warp)) {
        const Site& site = launch.site_of(event);
        const Mechanism mechanism = site.sync.mechanism;
        // One thread polls for the grid, or sends a result off, and that is no role of its warp's.
        if (site.kind == SiteKind::wait && mechanism != Mechanism::grid_barrier &&
            mechanism != Mechanism::bulk_group)
            conduct.waits.emplace(site.where.known() ? site.where : SourceLine{0, event.site}, site.called_from);
        conduct.fills |=
            site.kind == SiteKind::signal && site.sync.signal == Signal::copy && mechanism != Mechanism::bulk_group;
        conduct.reads |= site.kind == SiteKind::wait && mechanism == Mechanism::wgmma_group;
        if (site.kind == SiteKind::access && is_shared(event.address()))
            (site.access.operation == Operation::load ? conduct.reads : conduct.fills) = true;
    }
    return conduct;
}

void name_roles(std::vector<Role>& roles, const std::vector<Conduct>& conducts, bool knows_accesses) {
    for (size_t i = 0; i < roles.size(); ++i) {
        const Conduct& own = conducts[i];
        if (own.waits.empty() && !own.fills) continue;
        if (own.fills && !own.reads) roles[i].kind = Role::Kind::producer;
        if (own.reads || (!knows_accesses && !own.fills)) roles[i].kind = Role::Kind::consumer;
    }
    const auto has = [&](Role::Kind kind) { return std::ranges::count(roles, kind, &Role::kind) > 0; };
    if (has(Role::Kind::producer) && has(Role::Kind::consumer)) return;
    for (Role& role : roles) role.kind = Role::Kind::other;
}

}  // namespace

std::vector<Role> roles_in(const Launch& launch, size_t block, const std::vector<HandOff>& hand_offs) {
    std::vector<Role> roles;
    std::vector<Conduct> conducts;
    std::vector<size_t> role_of;
    for (const Warp& warp : launch.warps_of(block)) {
        const Conduct own = hand_offs.empty() ? Conduct{} : conduct_of(launch, warp);
        const auto number =
            static_cast<size_t>(std::ranges::find(conducts, own.waits, &Conduct::waits) - conducts.begin());
        if (number == roles.size()) {
            roles.emplace_back();
            conducts.push_back(own);
        }
        conducts[number].fills |= own.fills;
        conducts[number].reads |= own.reads;
        roles[number].warps |= 1U << role_of.size();
        roles[number].life += warp.end - warp.start;
        role_of.push_back(number);
    }
    name_roles(roles, conducts, launch.level >= ProbeLevel::memory);

    for (Role& role : roles) role.waits_for_role.resize(roles.size());
    std::vector<Cycles> counted_until(role_of.size());
    for (const HandOff& hand_off : hand_offs) {
        const size_t warp = hand_off.wait.warp % role_of.size();
        const Event& wait = launch.events[hand_off.wait.event];
        if (wait.release() <= counted_until[warp]) continue;
        const Cycles length =
            wait.release() - std::max(wait.time, std::exchange(counted_until[warp], wait.release()));
        Role& role = roles[role_of[warp]];
        role.waits[static_cast<size_t>(hand_off.awaited)] += length;
        if (hand_off.awaited == Awaited::warps && hand_off.giver)
            role.waits_for_role[role_of[hand_off.giver->warp % role_of.size()]] += length;
    }
    return roles;
}

Message warps_in(LaneMask warps) {
    if (lane_count(warps) == 1) return say("warps.one", "warp {warp}", first_lane(warps));
    return say("warps.ranges", "warps {ranges}", list_of(runs_in(warps)));
}

}  // namespace ww
