#include "views/parts/warp_roles.hpp"

#include <map>

#include "scene/guides.hpp"
#include "views/parts/lane_styles.hpp"

namespace ww::viz {
namespace {

/// With more in sight, only the longest waits have theirs.
constexpr size_t kMostArrows = 36;
/// Between roles, in rows.
constexpr double kRoleGap = 0.35;

bool is_for_hardware(const HandOff& hand_off) {
    return hand_off.awaited == Awaited::copy || hand_off.awaited == Awaited::tensor_cores;
}

/// It leaves and arrives upright. Within one row it is an arch, which rises by `rise`.
Line arrow_between(Point from, Point to, double rise) {
    constexpr int kSteps = 16;
    const double reach = from.y == to.y ? -rise : (to.y - from.y) / 2;
    const double first = from.y + reach;
    const double second = from.y == to.y ? first : to.y - reach;
    Line line{.arrow = true};
    for (int step = 0; step <= kSteps; ++step) {
        const double t = share(step, kSteps);
        const double u = 1 - t;
        line.points.push_back(
            {from.x + (to.x - from.x) * t * t * (3 - 2 * t),
             u * u * u * from.y + 3 * u * u * t * first + 3 * u * t * t * second + t * t * t * to.y});
    }
    return line;
}

}  // namespace

WarpRoles::WarpRoles(const Subject& subject)
    : subject_(subject),
      hand_offs_(hand_offs_of(subject.launch, subject.block)),
      roles_(roles_in(subject.launch, subject.block, hand_offs_)) {}

const HandOff* WarpRoles::hand_off_at(size_t event) const {
    const auto found =
        std::ranges::lower_bound(hand_offs_, event, {}, [](const HandOff& one) { return one.wait.event; });
    return found != hand_offs_.end() && found->wait.event == event ? &*found : nullptr;
}

size_t WarpRoles::role_of(size_t warp) const {
    const auto number = static_cast<uint32_t>(warp % subject_.launch.shape.warps_per_block());
    return static_cast<size_t>(
        std::ranges::find_if(roles_, [&](const Role& role) { return has_lane(role.warps, number); }) -
        roles_.begin());
}

Rect WarpRoles::row_of(uint32_t warp, const Rect& plot) const {
    const size_t own = role_of(warp);
    double above = lane_count(roles_[own].warps & lowest_lanes(warp));
    for (size_t role = 0; role < own; ++role) above += lane_count(roles_[role].warps) + kRoleGap;
    const double height =
        plot.height / (subject_.launch.shape.warps_per_block() + kRoleGap * static_cast<double>(roles_.size() - 1));
    return {plot.x, plot.y + above * height, plot.width, height};
}

void WarpRoles::draw_names(Scene& scene, const Rect& column) const {
    for (const Role& role : roles_) {
        Rect band = row_of(first_lane(role.warps), column);
        band.height *= lane_count(role.warps);
        band = band.inset(0, std::min(band.height * 0.06, scene.space().tight));
        scene.box(band, {.fill = scene.theme().panel, .radius = std::min(10.0, band.height / 4)});
        std::string name = warps_in(role.warps).text();
        if (role.kind != Role::Kind::other)
            name = role.kind == Role::Kind::producer ? tr("producer") : tr("consumer");
        scene.text_if_fits(band, name,
                           {{scene.type().label, role.kind != Role::Kind::other ? Face::bold : Face::text},
                            scene.theme().ink,
                            Align::center});
    }
}

/// A warp that was the last to arrive, or came after the last, was handed nothing.
bool WarpRoles::has_arrow(const HandOff& hand_off) const {
    const Launch& launch = subject_.launch;
    if (!hand_off.giver || hand_off.giver->warp / launch.shape.warps_per_block() != subject_.block) return false;
    return hand_off.awaited == Awaited::copy ||
           (hand_off.giver->warp != hand_off.wait.warp &&
            launch.events[hand_off.giver->event].time > launch.events[hand_off.wait.event].time);
}

void WarpRoles::draw_arrows(Scene& scene, const Rect& plot, const Scale& x) const {
    const Launch& launch = subject_.launch;
    const auto row = [&](EventAt at) {
        return row_of(static_cast<uint32_t>(at.warp % launch.shape.warps_per_block()), plot);
    };
    // One for each signal and role, to the nearest warp. Of copies that each warp makes for itself, a role's first
    // warp stands for all.
    std::map<std::pair<EventAt, size_t>, std::pair<EventAt, const HandOff*>> arrows;
    for (const HandOff& hand_off : hand_offs_) {
        const EventAt giver = hand_off.giver.value_or(EventAt{});
        const size_t role = role_of(hand_off.wait.warp);
        const bool is_group =
            launch.site_of(launch.events[hand_off.wait.event]).sync.mechanism == Mechanism::copy_group;
        if (!has_arrow(hand_off) || launch.events[giver.event].time.real() < x.values.from ||
            launch.events[hand_off.wait.event].release().real() > x.values.to ||
            (is_group && giver.warp % launch.shape.warps_per_block() != first_lane(roles_[role].warps)))
            continue;
        const HandOff*& chosen = arrows.try_emplace({giver, role}, giver, &hand_off).first->second.second;
        if (std::abs(row(hand_off.wait).y - row(giver).y) < std::abs(row(chosen->wait).y - row(giver).y))
            chosen = &hand_off;
    }
    std::vector<std::pair<EventAt, const HandOff*>> shown;
    shown.reserve(arrows.size());
    for (const auto& [key, arrow] : arrows) shown.push_back(arrow);
    std::ranges::stable_sort(shown, std::greater{},
                             [&](const auto& one) { return launch.events[one.second->wait.event].wait(); });
    shown.resize(std::min(shown.size(), kMostArrows));
    for (const auto& [giver, hand_off] : shown) {
        const Rect from = row(giver);
        const Rect to = row(hand_off->wait);
        const double way = from.y == to.y ? 0 : (from.y < to.y ? 1 : -1);
        const double depth = std::min(from.height * 0.2, 90.0);
        const Point start{x(launch.events[giver.event].time.real()),
                          from.center().y + (way == 0 ? -1 : way) * depth};
        const Point end{x(launch.events[hand_off->wait.event].release().real()),
                        to.center().y - (way == 0 ? 1 : way) * depth};
        Line arrow = arrow_between(start, end, std::clamp(from.height * 0.5, 24.0, 110.0));
        scene.add(Line{arrow.points, scene.theme().background, 6});
        arrow.color = scene.theme().ink;
        arrow.width = 2.5;
        arrow.dashed = hand_off->awaited == Awaited::copy;
        scene.add(std::move(arrow));
        scene.box(Rect{start.x, start.y, 0, 0}.inset(-scene.space().tight), {.fill = scene.theme().background,
                                                                             .stroke = scene.theme().ink,
                                                                             .stroke_width = 2.5,
                                                                             .radius = scene.space().tight});
    }
}

void WarpRoles::add_to_legend(const Theme& theme, std::vector<LegendEntry>& entries) const {
    const auto has = [&](Awaited awaited) {
        return std::ranges::count(hand_offs_, awaited, &HandOff::awaited) > 0;
    };
    for (const auto& [awaited, text] : {std::pair(Awaited::copy, tr("waiting for a copy")),
                                        {Awaited::tensor_cores, tr("its wgmma is at work")}}) {
        const HandOff example{.awaited = awaited};
        if (has(awaited)) entries.push_back({wait_style(theme, &example), text});
    }
    const auto has_arrows = [&](bool of_copies) {
        return std::ranges::any_of(
            hand_offs_, [&](const HandOff& one) { return has_arrow(one) && is_for_hardware(one) == of_copies; });
    };
    if (has_arrows(false)) entries.push_back({{}, tr("→ a hand-off")});
    if (has_arrows(true)) entries.push_back({{}, tr("dashed: a copy under way")});
}

std::string WarpRoles::cause_of(const HandOff& hand_off) const {
    if (!hand_off.giver) return {};
    const Launch& launch = subject_.launch;
    const uint32_t warps = launch.shape.warps_per_block();
    const size_t warp = hand_off.giver->warp % warps;
    const Message block = subject_.block_name(hand_off.giver->warp / warps);
    const Message line = subject_.capture.place_of(launch.site_of(launch.events[hand_off.giver->event]));
    return hand_off.awaited == Awaited::copy
               ? tr("for the copy of warp {warp} of {block}, from {line}", warp, block, line)
               : tr("warp {warp} of {block} came last, at {line}", warp, block, line);
}

Message WarpRoles::name_of(const Role& role) const {
    const uint32_t count = lane_count(role.warps);
    if (std::ranges::count(roles_, role.kind, &Role::kind) > 1 || role.kind == Role::Kind::other)
        return warps_in(role.warps);
    return role.kind == Role::Kind::producer
               ? say_n("role.producers", "the producer", "the {count} producer warps", count)
               : say_n("role.consumers", "the consumer", "the {count} consumer warps", count);
}

Message WarpRoles::awaited_by(const Role& role, Awaited awaited) const {
    switch (awaited) {
        case Awaited::copy: return say("awaited.copies", "copies");
        case Awaited::tensor_cores: return say("awaited.tensor-cores", "the tensor cores");
        case Awaited::cluster: return say("awaited.cluster", "the rest of the cluster");
        case Awaited::grid: return say("awaited.grid", "the rest of the grid");
        case Awaited::flag: return say("awaited.flag", "a flag or a lock");
        case Awaited::warps: break;
    }
    const auto most = std::ranges::max_element(role.waits_for_role);
    const Role& other = roles_[static_cast<size_t>(most - role.waits_for_role.begin())];
    const bool is_clear = &other != &role && 4 * most->count > 3 * role.waits[static_cast<size_t>(awaited)].count;
    return is_clear ? name_of(other) : say("awaited.warps", "other warps");
}

Message WarpRoles::title(double least) const {
    if (hand_offs_.empty()) return {};
    // A producer that is ahead waits by design, as does a warp for its own product. The others are the bubbles.
    constexpr double kByDesign = 0.25;
    const auto weight = [](const Role& role, const Cycles& wait) {
        const bool is_meant =
            role.kind == Role::Kind::producer || &wait == &role.waits[static_cast<size_t>(Awaited::tensor_cores)];
        return wait.real() * (is_meant ? kByDesign : 1);
    };
    const auto heaviest = [&](const Role& role) {
        return std::ranges::max_element(role.waits, {}, [&](const Cycles& wait) { return weight(role, wait); });
    };
    const Role& role =
        *std::ranges::max_element(roles_, {}, [&](const Role& one) { return weight(one, *heaviest(one)); });
    const auto* longest = heaviest(role);
    const Share part{share(longest->count, role.life.count)};
    if (part.value < least) return {};
    const Message awaited = awaited_by(role, static_cast<Awaited>(longest - role.waits.begin()));
    if (!has_several())
        return say("title.block-waits", "The warps of {block} spend {share} of their time waiting for {what}",
                   subject_.block_name(subject_.block), part, awaited);
    return lane_count(role.warps) == 1
               ? say("title.warp-waits", "{Who} spends {share} of its time waiting for {what}", name_of(role), part,
                     awaited)
               : say("title.role-waits", "{Who} spend {share} of their time waiting for {what}", name_of(role),
                     part, awaited);
}

BoxStyle wait_style(const Theme& theme, const HandOff* hand_off) {
    if (hand_off == nullptr || !is_for_hardware(*hand_off)) return style_of(theme, LaneState::at_barrier);
    return {.fill = mix(theme.background, hand_off->awaited == Awaited::copy ? theme.barrier : theme.running, 0.45),
            .texture = Texture::dots};
}

}  // namespace ww::viz
