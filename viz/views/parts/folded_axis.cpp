#include "views/parts/folded_axis.hpp"

#include "scene/guides.hpp"

namespace ww::viz {

FoldedAxis::FoldedAxis(const ProgramSchedule& program)
    : end_(std::max(program.end, Nanoseconds{1})), folds_(program.overlap.gaps) {
    constexpr size_t kMostFolds = 5;
    constexpr Nanoseconds kShortestFolded{50'000};
    constexpr double kFoldShare = 0.035;
    constexpr double kMargin = 0.1;
    const auto first = std::ranges::find_if(program.timeline.activities, &Activity::is_on_gpu);
    if (first != program.timeline.activities.end()) folds_.push_back({{}, first->start});
    std::ranges::sort(folds_, std::greater(), &Overlap::Period::length);
    size_t count = 0;
    Nanoseconds rest = end_;
    Nanoseconds kept = end_;
    for (size_t i = 0; i < std::min(folds_.size(), kMostFolds); ++i) {
        rest = rest - folds_[i].length();
        if (folds_[i].length() < kShortestFolded || folds_[i].length().count < rest.count / 2) continue;
        count = i + 1;
        kept = rest;
    }
    folds_.resize(count);
    std::ranges::sort(folds_, {}, &Overlap::Period::start);
    fold_length_ = kFoldShare * kept.count;
    // The calls that lead up to the next work stay in sight.
    for (Overlap::Period& fold : folds_)
        fold = {fold.start + Nanoseconds{kMargin * fold_length_}, fold.end - Nanoseconds{kMargin * fold_length_}};
}

double FoldedAxis::place_of(Nanoseconds time) const {
    double place = time.count;
    for (const Overlap::Period& fold : folds_)
        place -= std::clamp((time - fold.start).count / fold.length().count, 0.0, 1.0) *
                 (fold.length().count - fold_length_);
    return place;
}

bool FoldedAxis::is_straight(Span places) const {
    return std::ranges::none_of(folds_, [&](const Overlap::Period& fold) {
        return place_of(fold.start) < places.to && place_of(fold.end) > places.from;
    });
}

void FoldedAxis::draw(Scene& scene, const Rect& plot, Span places, const std::string& caption) const {
    constexpr double kTickPitch = 130;
    const Theme& theme = scene.theme();
    const Scale x{places, {plot.x, plot.right()}};
    const TextStyle style{{scene.type().label}, theme.muted, Align::center};
    std::vector<Span> parts{{0, end_.count}};
    for (const Overlap::Period& fold : folds_) {
        parts.back().to = fold.start.count;
        parts.push_back({fold.end.count, end_.count});
    }
    const std::vector<double> even = round_ticks({0, places.length()}, std::max(plot.width / kTickPitch, 2.5));
    const double step = even.size() > 1 ? even[1] : places.length();
    const TimeUnit unit = unit_for(folds_.empty() ? places.to : end_.count);
    LabelRow labels(tick_row(plot, {-scene.space().part, scene.space().part}));
    for (const Span part : parts) {
        const double skipped = part.from - place_of({part.from});
        const double first = std::ceil(std::max(part.from, places.from + skipped) / step);
        for (int i = 0; (first + i) * step <= std::min(part.to, places.to + skipped); ++i) {
            const double tick = (first + i) * step;
            const double at = x(tick - skipped);
            scene.line({at, plot.y}, {at, plot.bottom()}, theme.rule.faded(0.45F), 1);
            scene.line({at, plot.bottom()}, {at, plot.bottom() + scene.space().tight}, theme.muted);
            labels.place(scene, at, tick_text(tick / unit.nanoseconds, step / unit.nanoseconds), style);
        }
    }
    scene.line({plot.x, plot.bottom()}, {plot.right(), plot.bottom()}, theme.muted);
    scene.text_in(caption_row(plot), tr("{quantity} ({unit})", caption, unit.name), style);
}

void FoldedAxis::mark_folds(Scene& scene, const Rect& plot, Span places) const {
    constexpr double kZigzag = 14;
    const Theme& theme = scene.theme();
    const Scale x{places, {plot.x, plot.right()}};
    double named_until = 0;
    for (const Overlap::Period& fold : folds_) {
        const Span band{x(place_of(fold.start)), x(place_of(fold.end))};
        const Rect shown = Rect{band.from, plot.y, band.length(), plot.height}.clipped_to(plot);
        if (shown.width <= 0) continue;
        scene.box(shown, {.fill = theme.background.faded(0.75F)});
        const std::string length = to_string(fold.length());
        Line edge{{}, theme.muted};
        for (int i = 0; i * kZigzag <= plot.height; ++i)
            edge.points.push_back(
                {shown.center().x + (i % 2 == 0 ? 1 : -1) * std::min(scene.space().thin, shown.width / 2),
                 plot.y + i * kZigzag});
        if (edge.points.size() > 1) scene.add(std::move(edge));
        const TextStyle style{{scene.type().fine}, theme.muted, Align::center};
        const Point middle{shown.center().x, plot.bottom() - kLabelRow / 2 - scene.space().thin};
        const Rect tag = scene.text_bounds(middle, length, style).inset(-scene.space().thin);
        if (tag.x < std::max(named_until, plot.x) || tag.right() > plot.right()) continue;
        scene.box(
            tag,
            {.fill = theme.background, .stroke = theme.rule, .stroke_width = 1, .radius = scene.space().tight});
        scene.text(middle, length, style);
        named_until = tag.right();
    }
}

}  // namespace ww::viz
