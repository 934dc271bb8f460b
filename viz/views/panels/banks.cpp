// The banks view: one warp's request to shared memory, as lanes falling on banks, pass by pass.

#include <algorithm>

#include <map>

#include "analysis/words.hpp"

#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/access_choice.hpp"
#include "views/parts/bank_tile.hpp"
#include "views/parts/shown_request.hpp"
#include "views/parts/tile_rows.hpp"
#include "views/parts/traffic_table.hpp"

namespace ww::viz {
namespace {

constexpr double kNumberedBank = 30;  ///< in narrower columns, only every fourth bank is numbered
constexpr double kTallPass = 30;
constexpr double kPassHeight = 84;
constexpr double kLowestPlot = 130;
/// From the plot's lower edge to the middle of the banks' numbers.
constexpr double kNumberDrop = 17;
constexpr double kNumbersBand = 32;
/// A lower stack is taken in at a glance, and needs no arrow.
constexpr uint32_t kLowestNamedStack = 4;
constexpr double kArrowLength = 70;
constexpr double kWideEnoughForTile = 1300;
constexpr double kTileShare = 0.33;

/// One address, and the lanes that it is served to.
struct Delivery {
    uint64_t address = 0;
    LaneMask lanes = 0;
    uint32_t bank = 0;  ///< the first, if it is wide
    uint32_t pass = 0;
    bool waited = false;  ///< behind another in its bank
};

struct Service {
    std::vector<Delivery> deliveries;
    std::vector<std::pair<uint32_t, LaneMask>> phases;  ///< each one's first pass, and its lanes
    uint32_t deepest = 0;
    uint32_t busiest_bank = 0;
};

Service serve(const MemoryRequest& request) {
    Service service;
    const uint32_t width = std::max(request.bytes, kBankBytes);
    uint32_t first_pass = 0;
    for (const LaneMask phase : phases_in(request)) {
        std::map<uint64_t, LaneMask> words;
        for_each_lane(phase, [&](uint32_t lane) { words[request.addresses[lane] / width * width] |= 1U << lane; });
        std::array<uint32_t, kBanks> depth{};
        for (const auto& [address, lanes] : words) {
            const auto bank = static_cast<uint32_t>(address / kBankBytes % kBanks);
            service.deliveries.push_back({address, lanes, bank, first_pass + depth[bank], depth[bank] > 0});
            if (++depth[bank] > service.deepest) service.busiest_bank = bank;
            service.deepest = std::max(service.deepest, depth[bank]);
        }
        service.phases.emplace_back(first_pass, phase);
        first_pass += std::ranges::max(depth);
    }
    return service;
}

BoxStyle broadcast_style(const Theme& theme) { return {.fill = theme.series[3], .texture = Texture::dots}; }

class BankPlot {
public:
    BankPlot(const ShownRequest& shown, const Rect& plot)
        : shown_(shown), service_(serve(shown.request)), plot_(plot) {}

    const Service& service() const { return service_; }

    Rect rect_of(const Delivery& delivery) const {
        return {plot_.x + delivery.bank * column(), plot_.y + delivery.pass * row(),
                std::max(shown_.request.bytes / kBankBytes, 1U) * column(), row()};
    }

    void draw_banks(Scene& scene) const {
        const Theme& theme = scene.theme();
        for (uint32_t bank = 0; bank < kBanks; ++bank) {
            const Rect rect{plot_.x + bank * column(), plot_.y, column(), plot_.height};
            scene.box(rect.inset(std::min(2.0, column() / 24), 0), {.fill = theme.panel, .radius = 4});
            if (column() < kNumberedBank && bank % 4 != 0) continue;
            scene.text(
                {rect.center().x, rect.bottom() + kNumberDrop}, std::to_string(bank),
                {{column() > kWideColumn ? scene.type().label : scene.type().fine}, theme.muted, Align::center});
        }
        for (size_t i = 1; i < service_.phases.size(); ++i) {
            const double y = plot_.y + service_.phases[i].first * row();
            scene.add(Line{{{plot_.x, y}, {plot_.right(), y}}, theme.muted, 1.5, true});
        }
    }

    void draw_deliveries(Scene& scene) const {
        const Theme& theme = scene.theme();
        for (const Delivery& delivery : service_.deliveries) {
            const uint32_t count = lane_count(delivery.lanes);
            BoxStyle style =
                delivery.waited ? wasted_style(theme) : (count > 1 ? broadcast_style(theme) : needed_style(theme));
            style.radius = std::min(5.0, row() / 5);
            const Rect cell = rect_of(delivery).inset(std::min(3.0, column() / 16), std::min(3.0, row() / 12));
            scene.box(cell, style);
            const TextStyle text{
                {column() > kWideColumn && row() > kTallPass ? scene.type().body : scene.type().fine, Face::bold},
                ink_on(style.fill),
                Align::center};
            if (scene.text_width("28", text.font) <= cell.width)
                scene.text_if_fits(
                    cell, count > 1 ? "×" + std::to_string(count) : std::to_string(first_lane(delivery.lanes)),
                    text);
            scene.on_pointer(cell,
                             [delivery, region = shown_.region, bytes = shown_.site.access.bytes](Point /*point*/) {
                                 return Pick{tr("{element}\nbank {bank}, pass {pass}\n{lanes}",
                                                element_name(region, delivery.address, bytes), delivery.bank,
                                                delivery.pass + 1, lanes_in(delivery.lanes))};
                             });
        }
    }

    void name_passes(Scene& scene, const Rect& names) const {
        const uint32_t every = naming_stride(row(), scene.type().fine + scene.space().thin);
        for (uint32_t pass = every - 1; pass < shown_.cost.units; pass += every) {
            scene.text({names.right() - scene.space().near, plot_.y + (pass + 0.5) * row()},
                       tr("pass {pass}", pass + 1), {{scene.type().fine}, scene.theme().muted, Align::right});
        }
    }

    /// Names a lone tall stack, in the room that the idle banks leave.
    void annotate_stack(Scene& scene) const {
        const auto elsewhere = [&](const Delivery& delivery) { return delivery.bank != service_.busiest_bank; };
        if (service_.deepest < kLowestNamedStack || std::ranges::any_of(service_.deliveries, elsewhere)) return;
        const Rect stack = rect_of(service_.deliveries[0]);
        const bool to_the_right = service_.busiest_bank < kBanks / 2;
        const double edge = to_the_right ? stack.right() + scene.space().snug : stack.x - scene.space().snug;
        const double start = edge + (to_the_right ? kArrowLength : -kArrowLength);
        const TextStyle style{
            {scene.type().callout, Face::bold}, scene.theme().emphasis, to_the_right ? Align::left : Align::right};
        const std::string text = tr_n("{count} word queues at bank {bank}", "{count} words queue at bank {bank}",
                                      service_.deliveries.size(), service_.busiest_bank);
        const Point anchor{start + (to_the_right ? scene.space().base : -scene.space().base), plot_.center().y};
        if (!plot_.encloses(scene.text_bounds(anchor, text, style))) return;
        scene.box(scene.text_bounds(anchor, text, style).inset(-scene.space().base, -scene.space().near),
                  {.fill = scene.theme().background, .radius = 8});
        scene.add(Line{{{start, anchor.y}, {edge, anchor.y}}, scene.theme().emphasis, 3, false, true});
        scene.text(anchor, text, style);
    }

private:
    double column() const { return plot_.width / kBanks; }
    double row() const { return plot_.height / std::max<double>(shown_.cost.units, shown_.subject.shared_extent); }

    const ShownRequest& shown_;
    Service service_;
    Rect plot_;
};

/// For a slide that has no room for the queues too.
void draw_tile_alone(Scene& scene, Rect room, Rect key, const ShownRequest& shown, const BankTile& tile) {
    const Theme& theme = scene.theme();
    const bool has_conflict = shown.cost.units > shown.cost.fewest_units;
    std::vector<LegendEntry> entries{{needed_style(theme), tr("served at once")}};
    if (has_conflict) entries.push_back({wasted_style(theme), tr("waits for its bank")});
    entries.push_back({{.fill = theme.panel, .stroke = theme.rule}, tr("not used by this warp")});
    draw_legend(scene, key, entries);
    scene.text_in(room.take_bottom(kHeadingHeight, scene.space().thin),
                  tr_n("A warp needs {count} pass", "A warp needs {count} passes", shown.cost.units),
                  {{scene.type().callout, Face::bold}, has_conflict ? theme.emphasis : theme.ink});
    tile.draw(scene, room);
}

void draw_banks(Scene& scene, Rect room, const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::shared);
    if (!access) {
        draw_no_access(scene, room, subject, MemorySpace::shared);
        return;
    }
    const Theme& theme = scene.theme();
    const ShownRequest shown(subject, *access, MemorySpace::shared);
    draw_traffic_table(scene, room, shown);
    shown.draw_heading(scene, room);
    if (shown.site.kind == SiteKind::copy) return draw_bulk_copy(scene, room, shown);
    if (shown.request.route == Route::matrix) return draw_matrix_banks(scene, room, shown);
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);

    const std::optional<BankTile> tile = BankTile::of(shown);
    if (tile && subject.state.slide && room.width < kWideEnoughForTile)
        return draw_tile_alone(scene, room, key, shown, *tile);
    if (tile && room.width >= kWideEnoughForTile)
        tile->draw(scene, room.take_left(room.width * kTileShare, scene.space().section));

    const Rect names = room.take_left(kRowNames);
    const Rect numbers = room.take_bottom(kNumbersBand);
    const Rect lanes = room.take_top(std::min(kLaneRowHeight, room.height * 0.16));
    const double passes = std::max<double>(shown.cost.units, subject.shared_extent);
    const Rect area = room.take_bottom(std::min(room.height * 0.78, std::max(kLowestPlot, kPassHeight * passes)));
    const BankPlot plot(shown, area);
    scene.text({names.right() - scene.space().near, lanes.center().y}, tr("lanes"),
               {{scene.type().label}, theme.muted, Align::right});
    scene.text({names.right() - scene.space().near, numbers.y + kNumberDrop}, tr("banks"),
               {{scene.type().label}, theme.muted, Align::right});

    const auto feet = shown.draw_lanes(scene, lanes);
    plot.draw_banks(scene);
    for (const Delivery& delivery : plot.service().deliveries) {
        const Color color =
            delivery.waited ? theme.other_path : (lane_count(delivery.lanes) > 1 ? theme.series[2] : theme.running);
        for_each_lane(delivery.lanes, [&](uint32_t lane) {
            draw_link(scene, feet[lane], {plot.rect_of(delivery).center().x, area.y}, color.faded(0.75F));
        });
    }
    plot.draw_deliveries(scene);
    plot.name_passes(scene, names);
    plot.annotate_stack(scene);

    const auto& deliveries = plot.service().deliveries;
    std::vector<LegendEntry> entries{{needed_style(theme), tr("served at once")}};
    if (plot.service().deepest > 1) entries.push_back({wasted_style(theme), tr("waits for its bank")});
    if (std::ranges::any_of(deliveries, [](const Delivery& delivery) {
            return lane_count(delivery.lanes) > 1 && !delivery.waited;
        }))
        entries.push_back({broadcast_style(theme), tr("one word for several lanes, at no cost")});
    draw_legend(scene, key, entries);
    if (const auto& phases = plot.service().phases; phases.size() > 1) {
        scene.text_if_fits(
            key,
            tr_n("{bytes}-byte accesses go in {count} group of lanes",
                 "{bytes}-byte accesses go in {count} groups of lanes", shown.request.bytes, phases.size()),
            {{scene.type().label}, theme.muted, Align::right});
    }
}

double banks_extent(const Subject& subject) {
    return subject.analysis.memory.sum(subject.launch, MemorySpace::shared).example_cost.units;
}

Message no_conflict_title(const ShownRequest& shown, const Service& service) {
    const uint32_t lanes = lane_count(shown.request.lanes);
    const uint32_t passes = shown.cost.units;
    if (service.phases.size() > 1)
        return say("title.wide-accesses", "No conflict: {bytes}-byte accesses need these {passes} passes",
                   shown.request.bytes, passes);
    if (service.deliveries.size() < lanes) {
        return say_n("title.broadcast", "No conflict: {lanes} lanes share {count} word, in one pass",
                     "No conflict: {lanes} lanes share {count} words, in one pass", lanes,
                     service.deliveries.size());
    }
    if (lanes == 1) return say("title.lone-lane", "No conflict: only one lane takes part");
    return say("title.different-banks", "No conflict: {lanes} lanes fall on different banks, in one pass", lanes);
}

Message banks_title(const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::shared);
    if (!access) return no_access_title(subject, MemorySpace::shared);
    const ShownRequest shown(subject, *access, MemorySpace::shared);
    if (shown.site.kind == SiteKind::copy) return bulk_copy_title(shown);
    if (shown.request.route == Route::matrix) return matrix_banks_title(shown);
    const Service service = serve(shown.request);
    const uint32_t ways = service.deepest;
    const uint32_t passes = shown.cost.units;
    if (ways > 1) {
        const uint32_t fewest = shown.cost.fewest_units;
        return for_operation(
            shown.request.operation,
            say("title.load-conflict",
                "{ways}-way bank conflict: this load takes {passes} passes where {fewest} would do", ways, passes,
                fewest),
            say("title.store-conflict",
                "{ways}-way bank conflict: this store takes {passes} passes where {fewest} would do", ways, passes,
                fewest),
            say("title.atomic-conflict",
                "{ways}-way bank conflict: this atomic takes {passes} passes where {fewest} would do", ways, passes,
                fewest));
    }
    // The costliest access is the one shown, so this speaks for all the others.
    return as_far_as_known(has_every_access(subject.launch), no_conflict_title(shown, service));
}

std::optional<Opening> most_passes(const Analysis& analysis, const ViewState& state) {
    return costliest_access(analysis, state, MemorySpace::shared);
}

bool is_shared_access(const Site& site, const Event& event) {
    return is_access_to(MemorySpace::shared, site, event);
}

}  // namespace

extern const Panel kBanksPanel{.title = banks_title,
                               .draw = draw_banks,
                               .extent = banks_extent,
                               .opening = most_passes,
                               .shows = is_shared_access};

}  // namespace ww::viz
