// The limits view: how busy each part of the GPU is, and the roofline.
#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/parts/roofline.hpp"

namespace ww::viz {
namespace {

constexpr double kTallestResource = 76;
constexpr double kLowestResource = 26;
constexpr double kTimeBar = 34;
/// In less, the bars have the room to themselves.
constexpr Size kRoomForRoofline{1100, 420};

/// What it is that keeps the resource busy.
std::string load_on(Resource resource, const Launch& launch) {
    const Workload& workload = launch.workload;
    const auto count = [&](Total total) { return magnitude(workload.of(total)); };
    const auto bytes = [&](Total read, Total written) {
        return ByteSize{static_cast<uint64_t>(workload.of(read) + workload.of(written))};
    };
    switch (resource) {
        case Resource::issue: return tr("{amount} instructions", count(Total::instructions));
        case Resource::f32:
            return tr("{amount} FLOPs", magnitude(workload.of(Total::f32_flops) + workload.of(Total::f16_flops)));
        case Resource::f64: return tr("{amount} FLOPs", count(Total::f64_flops));
        case Resource::tensor: return tr("{amount} FLOPs", count(Total::tensor_flops));
        case Resource::l1:
            return tr("{amount} requests",
                      magnitude(workload.of(Total::global_loads) + workload.of(Total::global_stores) +
                                workload.of(Total::shared_loads) + workload.of(Total::shared_stores) +
                                workload.of(Total::local_requests)));
        case Resource::constant: return tr("{amount} requests", count(Total::constant_requests));
        case Resource::port:
        case Resource::l2: return Value(bytes(Total::l2_read_bytes, Total::l2_write_bytes)).text();
        case Resource::dram: return Value(bytes(Total::dram_read_bytes, Total::dram_write_bytes)).text();
        case Resource::atomics: return tr("{amount} atomics", count(Total::global_atomics));
        case Resource::block_starts: return tr_n("{count} block", "{count} blocks", launch.shape.blocks());
        default: return "";
    }
}

/// Those that the launch uses, and DRAM, whose absence tells. The least busy make way.
std::vector<Resource> resources_shown(const Workload& workload, size_t most) {
    std::vector<Resource> shown;
    for (size_t i = 0; i < kResources; ++i) {
        if (workload.busy[i].count > 0 || static_cast<Resource>(i) == Resource::dram)
            shown.push_back(static_cast<Resource>(i));
    }
    while (shown.size() > std::max<size_t>(most, 1))
        shown.erase(std::ranges::min_element(shown, {}, [&](Resource one) { return workload.of(one); }));
    return shown;
}

void draw_resources(Scene& scene, Rect room, const Subject& subject, const Limits& limits) {
    const Theme& theme = scene.theme();
    const bool is_measured = subject.capture.origin == Origin::measured && limits.is_timed;
    draw_heading(scene, room, tr("Share of each peak"),
                 {is_measured ? tr("modelled work, over the measured time") : tr("modelled"), tr("modelled")});
    const std::vector<Resource> shown =
        resources_shown(subject.launch.workload, static_cast<size_t>(room.height / kLowestResource));
    const double height = std::min(room.height / static_cast<double>(shown.size()), kTallestResource);
    const double size = height < kNoteRow + scene.space().snug ? scene.type().fine : scene.type().body;
    double widest = 0;
    double widest_share = 0;
    for (const Resource resource : shown) {
        widest = std::max(widest, scene.text_width(tr(words_for(resource).label), {size, Face::bold}));
        widest_share =
            std::max(widest_share, scene.text_width(percent(limits.share_of(resource)), {size, Face::bold}));
    }
    for (const Resource resource : shown) {
        const bool binds = limits.kind == Limits::Kind::resource && resource == limits.busiest;
        const Font font{size, binds ? Face::bold : Face::text};
        const Color ink = binds ? theme.emphasis : theme.ink;
        const Rect whole = room.take_top(height);
        Rect row = whole;
        scene.text_in(row.take_left(std::min(widest + 1, row.width / 2), scene.space().wide),
                      tr(words_for(resource).label), {font, ink, Align::right});
        scene.text_in(row.take_right(widest_share + 1, scene.space().snug), percent(limits.share_of(resource)),
                      {font, ink, Align::right});
        Rect track = row.inset(0, height < kTimeBar ? scene.space().hair : height / 6);
        scene.box(track, {.fill = theme.panel, .radius = 4});
        const Color fill = binds ? theme.emphasis : theme.running;
        const Rect bar = track.take_left(track.width * limits.share_of(resource));
        if (bar.width > 0)
            scene.box({bar.x, bar.y, std::max(bar.width, 2.0), bar.height}, {.fill = fill, .radius = 4});
        const std::string load = load_on(resource, subject.launch);
        const bool is_inside = bar.width > track.width;
        if (!load.empty())
            scene.text_if_fits((is_inside ? bar : track).inset(scene.space().near, 0), load,
                               {{scene.type().fine}, is_inside ? ink_on(fill) : theme.muted});
        scene.on_pointer(whole,
                         [text = tr("{resource}: alone, it would take {time}", words_for(resource).label,
                                    subject.launch.workload.of(resource))](Point /*point*/) { return Pick{text}; });
    }
}

/// The launch's fixed cost, apart from its work.
void draw_time_split(Scene& scene, Rect& room, const Subject& subject, const Limits& limits) {
    const Theme& theme = scene.theme();
    const Message advice = size_advice(limits);
    const std::string split =
        tr("launching takes about {launch}, and the work {work}", limits.launch_cost, limits.worded_work());
    draw_heading(scene, room, tr("Time"), {advice.empty() ? split : split + ". " + advice.text(), split});
    Rect bar = room.take_top(kTimeBar, scene.space().part);
    const double scale = bar.width / std::max((limits.launch_cost + limits.work).count, subject.shared_extent);
    const auto add = [&](Nanoseconds time, const BoxStyle& style, const std::string& name) {
        const Rect part = bar.take_left(std::clamp(time.count * scale, 2.0, std::max(bar.width - 2, 2.0)));
        scene.box(part, style);
        scene.text_if_fits(part.inset(scene.space().near, 0), name, {{scene.type().label}, ink_on(style.fill)});
    };
    if (limits.launch_cost.count > 0)
        add(limits.launch_cost, {.fill = limits.kind == Limits::Kind::launch_cost ? theme.emphasis : theme.exited},
            tr("launching"));
    add(limits.work, {.fill = theme.running}, tr("work"));
}

Message why_no_limits(const Launch& launch) {
    return launch.workload.why_none.empty()
               ? say("limits.not-in-capture", "this capture has no totals: record the launch again")
               : launch.workload.why_none;
}

void draw_limits(Scene& scene, Rect room, const Subject& subject) {
    const std::optional<Limits>& limits = subject.analysis.limits;
    if (!limits)
        return draw_notice(scene, room, tr("Nothing to show"), tr("{Reason}.", why_no_limits(subject.launch)));
    if (subject.state.slide) return draw_resources(scene, room, subject, *limits);
    if (room.height > kRoomForRoofline.height) draw_time_split(scene, room, subject, *limits);
    if (room.width > kRoomForRoofline.width && room.height > kRoomForRoofline.height)
        draw_roofline(scene, room.take_right(room.width * 0.42, scene.space().column), subject, *limits);
    draw_resources(scene, room, subject, *limits);
}

Message limits_title(const Subject& subject) {
    const std::optional<Limits>& limits = subject.analysis.limits;
    return limits ? limits->verdict() : say("title.no-limits", "What limits this launch is not known");
}

double limits_extent(const Subject& subject) {
    const std::optional<Limits>& limits = subject.analysis.limits;
    return limits ? (limits->launch_cost + limits->work).count : 0;
}

}  // namespace

extern const Panel kLimitsPanel{.title = limits_title, .draw = draw_limits, .extent = limits_extent};

}  // namespace ww::viz
