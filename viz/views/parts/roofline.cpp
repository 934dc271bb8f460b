#include "views/parts/roofline.hpp"

#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "scene/guides.hpp"

namespace ww::viz {
namespace {

constexpr double kRoofTickWidth = 92;
constexpr double kDotRadius = 10;

/// One level of memory.
struct Slope {
    Phrase name;
    double gbs = 0;
    double bytes = 0;
    Color color;
};

/// Operations in billions a second. A kernel with no floating point is measured in warp instructions.
struct Arithmetic {
    double count = 0;
    double peak = 0;
    bool is_floating = true;
};

Arithmetic arithmetic_of(const Workload& workload) {
    const double flops = flops_of(workload);
    if (flops == 0)
        return {workload.of(Total::instructions),
                share(workload.of(Total::instructions), workload.of(Resource::issue).count), false};
    double time = 0;
    for (size_t kind = 0; kind < kFlopKinds; ++kind)
        time = std::max(time, share(workload.of(flops_total(kind)), workload.peak_gflops[kind]));
    return {flops, share(flops, time)};
}

std::string power_text(int power) {
    return power < 0 ? fmt::format("{:.{}f}", std::pow(10, power), -power)
                     : grouped(static_cast<uint64_t>(std::llround(std::pow(10, power))));
}

/// Both axes are in powers of ten.
class RoofPlot {
public:
    RoofPlot(Scene& scene, const Rect& plot, Span across, Span up)
        : scene_(scene), plot_(plot), x_{across, {plot.x, plot.right()}}, y_{up, {plot.bottom(), plot.y}} {}

    Point at(double intensity, double rate) const { return {x_(std::log10(intensity)), y_(std::log10(rate))}; }

    void draw_grid() const {
        const TextStyle style{{scene_.type().fine}, scene_.theme().muted, Align::right};
        const auto rows = static_cast<int>(naming_stride(plot_.height / y_.values.length(), kLabelRow));
        for (auto power = static_cast<int>(y_.values.from); power <= y_.values.to; power += rows) {
            scene_.line({plot_.x, y_(power)}, {plot_.right(), y_(power)}, scene_.theme().rule, 1);
            scene_.text_if_fits({plot_.x - kRoofTickWidth, y_(power) - kLabelRow / 2,
                                 kRoofTickWidth - scene_.space().snug, kLabelRow},
                                power_text(power), style);
        }
        LabelRow labels({plot_.x - scene_.space().pad, plot_.bottom() + scene_.space().near,
                         plot_.width + scene_.space().pad, kLabelRow});
        for (auto power = static_cast<int>(x_.values.from); power <= x_.values.to; ++power) {
            scene_.line({x_(power), plot_.y}, {x_(power), plot_.bottom()}, scene_.theme().rule, 1);
            labels.place(scene_, x_(power), power_text(power), style);
        }
    }

    void draw_roof(const Slope& slope, double peak) const {
        const double from = std::max(std::pow(10, x_.values.from), std::pow(10, y_.values.from) / slope.gbs);
        scene_.add(Line{{at(from, from * slope.gbs), at(peak / slope.gbs, peak)}, slope.color, 4});
    }

    void draw_peak(double from, double peak) const {
        scene_.line(at(from, peak), {plot_.right(), at(from, peak).y}, scene_.theme().ink, 4);
    }

    /// A dashed line leads up to its roof.
    void draw_dot(const Slope& slope, double intensity, double rate, double peak) const {
        const Point dot = at(intensity, rate);
        scene_.add(Line{{dot, at(intensity, std::min(peak, intensity * slope.gbs))}, slope.color, 2, true});
        const Rect rect = Rect{dot.x, dot.y}.inset(-kDotRadius);
        scene_.box(
            rect,
            {.fill = slope.color, .stroke = scene_.theme().background, .stroke_width = 2, .radius = kDotRadius});
        scene_.on_pointer(rect,
                          [text = tr("{level}: {intensity} for each byte, at {rate} billion per second", slope.name,
                                     Rounded{intensity}, Rounded{rate})](Point /*point*/) { return Pick{text}; });
    }

private:
    Scene& scene_;
    Rect plot_;
    Scale x_;
    Scale y_;
};

}  // namespace

void draw_roofline(Scene& scene, Rect room, const Subject& subject, const Limits& limits) {
    const Theme& theme = scene.theme();
    const Workload& workload = subject.launch.workload;
    const Arithmetic work = arithmetic_of(workload);
    const double rate = share(work.count, limits.work.count);
    const std::array slopes{
        Slope{phrase("L2"), workload.l2_gbs, workload.of(Total::l2_read_bytes) + workload.of(Total::l2_write_bytes),
              theme.series[2]},
        Slope{phrase("DRAM"), workload.dram_gbs,
              workload.of(Total::dram_read_bytes) + workload.of(Total::dram_write_bytes), theme.running}};
    const Share used{std::min(share(rate, work.peak), 1.0)};
    draw_heading(scene, room, tr("Roofline"),
                 {work.is_floating ? tr("{rate} GFLOP/s, {share} of the peak", Rounded{rate}, used)
                                   : tr("no floating point, so it counts instructions"),
                  ""});
    if (rate <= 0 || work.peak <= 0 || slopes[0].gbs <= 0 || slopes[1].gbs <= 0) return;

    Span across{std::log10(work.peak / std::max(slopes[0].gbs, slopes[1].gbs)) - 1,
                std::log10(work.peak / std::min(slopes[0].gbs, slopes[1].gbs)) + 0.5};
    std::vector<LegendEntry> entries;
    for (const Slope& slope : slopes) {
        const bool is_used = slope.bytes >= 1;
        const double intensity = is_used ? std::log10(work.count / slope.bytes) : across.to;
        across = {std::min(across.from, intensity - 0.2), std::max(across.to, intensity + 0.2)};
        entries.push_back({{.fill = slope.color, .radius = kDotRadius},
                           is_used ? tr(slope.name) : tr("{level}: no traffic", slope.name)});
    }
    const Span up{std::floor(std::log10(std::min(rate / 2, work.peak / 30))),
                  std::log10(std::max(rate, work.peak)) + 0.25};
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    entries.push_back({{}, tr("dots: this launch")});
    // Its own legend, since the bars have other meanings for these colours.
    const auto pooled = std::exchange(scene.pooled_legend(), std::nullopt);
    draw_legend(scene, key, entries);
    scene.pooled_legend() = pooled;
    const TextStyle caption{{scene.type().label}, theme.muted};
    scene.text_in(room.take_top(kLabelRow, scene.space().base),
                  work.is_floating ? tr("GFLOP/s") : tr("billion warp instructions per second"), caption);
    room.take_left(kRoofTickWidth);
    scene.text_in(room.take_bottom(kLabelRow),
                  work.is_floating ? tr("FLOPs for each byte moved") : tr("instructions for each byte moved"),
                  {caption.font, caption.color, Align::center});
    room.take_bottom(kLabelRow + scene.space().base);

    const RoofPlot plot(scene, room, {std::floor(across.from), std::ceil(across.to)}, up);
    plot.draw_grid();
    for (const Slope& slope : slopes) plot.draw_roof(slope, work.peak);
    plot.draw_peak(work.peak / std::max(slopes[0].gbs, slopes[1].gbs), work.peak);
    for (const Slope& slope : slopes) {
        if (slope.bytes >= 1) plot.draw_dot(slope, work.count / slope.bytes, rate, work.peak);
    }
}

}  // namespace ww::viz
