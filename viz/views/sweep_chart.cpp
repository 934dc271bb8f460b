#include "views/sweep_chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/provenance.hpp"
#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/frame.hpp"

namespace ww::viz {
namespace {

using Reading = std::function<double(const SweepPoint&)>;

/// The quantiles between which a time's spread is drawn.
constexpr Span kSpread{0.1, 0.9};

/// The widths of a value's slot from which it has a dot on the curve, its share written in, and its time.
constexpr double kDottedSlot = 16;
constexpr double kSlotForShare = 80;
constexpr double kSlotForTime = 90;

/// With more values as good as the best, rings on them all would single out none.
constexpr size_t kMostRinged = 16;

/// A share that has a small plot of its own.
struct Gauge {
    std::string name;
    std::vector<std::string> meaning;  ///< at length, and then more briefly
    Reading reading;
};

double median_time(const SweepPoint& point) { return point.time.median().count; }

double lanes_used(const SweepPoint& point) { return point.lane_use.value_or(point.lanes_filled); }

/// Three plots over one axis. Many rising numbers make curves, and anything else a bar for each value.
class SweepChart {
public:
    SweepChart(Scene& scene, const Sweep& sweep, const SweepVerdict& verdict)
        : scene_(scene),
          theme_(scene.theme()),
          sweep_(sweep),
          points_(sweep.points),
          verdict_(verdict),
          is_curve_(sweep.is_curve()) {}

    void draw(Rect room) {
        constexpr double kMargin = 76;
        constexpr double kTallestGauge = 170;
        const Rect axis = room.take_bottom(kAxisHeight).inset(kMargin / 2 + scene_.space().base, 0);
        x_.pixels = {room.x + kMargin, room.x + kMargin + axis.width};
        settle_axis();
        const bool probed = points_[0].lane_use.has_value();
        std::vector<Gauge> shares{
            probed ? Gauge{tr("Lane use"),
                           {tr("lanes running, of 32, while a warp works"), tr("lanes running")},
                           lanes_used}
                   : Gauge{tr("Lanes filled"), {tr("lanes that hold a thread")}, lanes_used},
            {tr("Occupancy"), {tr("warp slots of an SM that such blocks can fill")}, &SweepPoint::occupancy}};
        // One that never changes is worth a sentence, and not a plot.
        std::vector<std::string> steady;
        std::erase_if(shares, [&](const Gauge& each) {
            const std::string first = percent(each.reading(points_[0]));
            const bool same = std::ranges::all_of(
                points_, [&](const SweepPoint& point) { return percent(each.reading(point)) == first; });
            if (same)
                steady.push_back(tr("{quantity}: {share} throughout", each.name, Share{each.reading(points_[0])}));
            return same;
        });
        if (theme_.is_slide) {
            shares.clear();
            steady.clear();
        }
        const double small = std::min(kTallestGauge, room.height * 0.21);
        for (size_t i = shares.size(); i-- > 0;)
            draw_share(room.take_bottom(small, scene_.space().part), shares[i]);
        draw_time(room, steady);
        draw_values({x_.pixels.from, axis.y, axis.width, 0});
    }

private:
    double position(size_t i) const {
        return is_curve_ && !is_geometric_ ? points_[i].value.x : static_cast<double>(i);
    }
    double x_of(size_t i) const { return x_(position(i)); }
    double slot_width() const { return x_.pixels.length() / static_cast<double>(points_.size()); }
    std::string name_of(size_t i) const {
        return points_[i].value.rank() == 1 ? grouped(points_[i].value.x) : to_string(points_[i].value);
    }
    Color color_of(size_t i) const { return i == verdict_.best ? theme_.emphasis : theme_.running; }

    /// Ticks go where the hardware's steps are: at whole warps, and at whole waves or rounds of the SMs.
    void settle_axis() {
        constexpr double kGeometricMiddle = 1.0 / 8;  // of the way along, before which the middle value lies
        constexpr double kNearZero = 10;  // an axis that starts this many times short of its end starts at 0
        constexpr double kFewestWaveTicks = 5;
        constexpr double kClosestSteps = 100;
        constexpr double kRoundTickPitch = 150;
        const double first = points_.front().value.x;
        const double last = points_.back().value.x;
        const SweepPoint& middle = points_[points_.size() / 2];
        is_geometric_ = is_curve_ && middle.value.x - first < (last - first) * kGeometricMiddle;
        if (!is_curve_ || is_geometric_) {
            x_.values = {-0.5, static_cast<double>(points_.size()) - 0.5};
            return;
        }
        x_.values = {first < last / kNearZero ? 0 : first, last};
        const auto wave = static_cast<double>(points_[0].wave_size);
        double step = sweep_.swept == Swept::block ? kWarpSize : 0;
        if (sweep_.swept == Swept::grid)
            step = x_.values.length() > kFewestWaveTicks * wave ? wave : sweep_.sm_count;
        while (step > 0 && x_.values.length() / step > x_.pixels.length() / kClosestSteps) step *= 2;
        if (step == 0 || x_.values.length() < 2 * step) {
            ticks_ = round_ticks(x_.values, x_.pixels.length() / kRoundTickPitch, 1);
            return;
        }
        for (auto n = static_cast<uint64_t>(std::ceil(x_.values.from / step));
             static_cast<double>(n) * step <= last; ++n)
            ticks_.push_back(static_cast<double>(n) * step);
    }

    /// Draws the heading and the grid, and returns the scale of heights.
    Scale open_plot(Rect room, const std::string& heading, const std::vector<std::string>& remarks, double top,
                    const std::vector<double>& levels, const std::function<std::string(double)>& name) {
        draw_heading(scene_, room, heading, remarks);
        room.take_top(scene_.space().snug);
        const Scale y{{0, top}, {room.bottom(), room.y}};
        for (const double level : levels) {
            scene_.line({x_.pixels.from, y(level)}, {x_.pixels.to, y(level)},
                        level == 0 ? theme_.muted : theme_.rule.faded(0.6F), level == 0 ? 1.5 : 1);
            scene_.text({x_.pixels.from - scene_.space().near, y(level)}, name(level),
                        {{scene_.type().label}, theme_.muted, Align::right});
        }
        for (const double tick : ticks_)
            scene_.line({x_(tick), room.y}, {x_(tick), room.bottom()}, theme_.rule.faded(0.6F), 1);
        return y;
    }

    std::vector<Point> curve(const Scale& y, const Reading& reading) const {
        constexpr double kFarthestOff = 50;  // plots' heights; keeps a wild value's coordinates drawable
        std::vector<Point> line;
        line.reserve(points_.size());
        for (size_t i = 0; i < points_.size(); ++i)
            line.push_back({x_of(i), y(std::min(reading(points_[i]), kFarthestOff * y.values.to))});
        return line;
    }

    void draw_readings(const Scale& y, const Reading& reading) {
        constexpr double kWidestBar = 150;
        for (size_t i = 0; !is_curve_ && i < points_.size(); ++i) {
            const double width = std::min(slot_width() * 0.7, kWidestBar);
            const double top = y(reading(points_[i]));
            scene_.box({x_of(i) - width / 2, top, width, y(0) - top}, {.fill = color_of(i)});
        }
        if (!is_curve_) return;
        std::vector<Point> line = curve(y, reading);
        std::vector<Point> under = line;
        under.insert(under.end(), {{line.back().x, y(0)}, {line.front().x, y(0)}});
        scene_.add(Area{under, theme_.running.faded(0.12F)});
        scene_.add(Line{line, theme_.running, 3});
        for (const Point point : slot_width() > kDottedSlot ? line : std::vector<Point>())
            dot(point, 5, {.fill = theme_.running});
    }

    void dot(Point centre, double radius, BoxStyle style) {
        style.radius = radius;
        scene_.box(Rect{centre.x, centre.y, 0, 0}.inset(-radius), style);
    }

    void draw_share(const Rect& room, const Gauge& share) {
        constexpr double kRow = 34;  // that a share needs, inside its bar or over it
        const Reading& reading = share.reading;
        const Scale y = open_plot(room, share.name, share.meaning, 1, {0, 0.5, 1}, percent);
        draw_readings(y, reading);
        for (size_t i = 0; !is_curve_ && slot_width() > kSlotForShare && i < points_.size(); ++i) {
            const double top = y(reading(points_[i]));
            const bool inside = y(0) - top > kRow;
            scene_.text({x_of(i), top + (inside ? kRow / 2 : scene_.space().hair - kRow / 2)},
                        percent(reading(points_[i])),
                        {{scene_.type().label}, inside ? ink_on(color_of(i)) : theme_.ink, Align::center});
        }
    }

    /// A few very slow launches, such as blocks of one thread, would flatten all the rest. They go off the scale.
    double time_ceiling() const {
        constexpr double kUsualMargin = 1.3;  // over the time that seven in eight stay under
        constexpr double kOutlier = 1.5;      // times the usual
        constexpr double kHeadroom = 1.18;    // for the note over the highest
        std::vector<double> highs;
        highs.reserve(points_.size());
        for (const SweepPoint& point : points_) highs.push_back(point.time.quantile(kSpread.to).count);
        const double step = verdict_.step ? highs[*verdict_.step] : 0;
        std::ranges::sort(highs);
        const double usual = std::max(highs[highs.size() * 7 / 8] * kUsualMargin, step);
        const bool cuts = is_curve_ && sweep_.has_fixed_work() && highs.back() > kOutlier * usual;
        return kHeadroom * (cuts ? usual : highs.back());
    }

    void draw_spread(const Scale& y) {
        const auto low = curve(y, [](const SweepPoint& point) { return point.time.quantile(kSpread.from).count; });
        auto band = curve(y, [](const SweepPoint& point) { return point.time.quantile(kSpread.to).count; });
        for (size_t i = 0; !is_curve_ && i < points_.size(); ++i) {
            scene_.line(low[i], band[i], theme_.ink, 2);
            for (const Point end : {low[i], band[i]})
                scene_.line({end.x - scene_.space().snug, end.y}, {end.x + scene_.space().snug, end.y}, theme_.ink,
                            2);
        }
        band.insert(band.end(), low.rbegin(), low.rend());
        if (is_curve_) scene_.add(Area{band, theme_.running.faded(0.4F)});
    }

    std::string spread_remark(bool is_unseen) const {
        if (!is_curve_) return tr("median, with whiskers from the 10th to the 90th percentile");
        return is_unseen ? tr("median, with a band from the 10th to the 90th percentile (thinner than the line)")
                         : tr("median, with a band from the 10th to the 90th percentile");
    }

    void draw_time(const Rect& room, std::vector<std::string> remarks) {
        constexpr double kThinnestSeenBand = 4;  // the curve itself hides less
        constexpr double kLevelPitch = 60;
        constexpr double kFewestLevels = 5;
        const double top = time_ceiling();
        const TimeUnit unit = unit_for(top);
        const bool repeated = points_[0].time.runs.size() > 1;
        const auto is_thin = [&](const SweepPoint& point) {
            return median_time(point) > top ||
                   2 * point.time.spread().count < top * kThinnestSeenBand / room.height;
        };
        if (repeated && !theme_.is_slide)
            remarks.insert(remarks.begin(), spread_remark(std::ranges::all_of(points_, is_thin)));
        const auto slowest =
            static_cast<size_t>(std::ranges::max_element(points_, {}, median_time) - points_.begin());
        if (median_time(points_[slowest]) > top)
            remarks.push_back(
                tr("off the scale: up to {time} at {value}", points_[slowest].time.median(), name_of(slowest)));
        const std::vector<double> levels =
            round_ticks({0, top}, std::max(room.height / kLevelPitch, kFewestLevels));
        std::vector<std::string> lengths{Value(list_of(remarks, List::Style::dots)).text()};
        if (repeated) lengths.push_back(tr("median"));
        const Scale y = open_plot(room, tr("Time ({unit})", unit.name), lengths, top, levels, [&](double level) {
            return tick_text(level / unit.nanoseconds, levels.at(1) / unit.nanoseconds);
        });
        const Rect plot{x_.pixels.from, y.pixels.to, x_.pixels.length(), -y.pixels.length()};
        scene_.add(Clip{plot.inset(-scene_.space().snug, 0)});
        draw_readings(y, median_time);
        if (repeated) draw_spread(y);
        scene_.add(Clip{});
        is_curve_ ? annotate_curve(plot, y) : annotate_bars(plot, y);
    }

    void annotate_bars(const Rect& plot, const Scale& y) {
        const auto label = [&](size_t i, const std::string& text, Color color) {
            return note(plot, {x_of(i), y(points_[i].time.quantile(kSpread.to).count) - scene_.space().part}, text,
                        color);
        };
        const auto time = [&](size_t i) { return to_string(points_[i].time.median()); };
        label(verdict_.best, tr("best: {time}", points_[verdict_.best].time.median()), theme_.emphasis);
        for (size_t i = 0; i < points_.size(); ++i) {
            if (i != verdict_.best && slot_width() > kSlotForTime) label(i, time(i), theme_.ink);
        }
    }

    void annotate_curve(const Rect& plot, const Scale& y) {
        // Where a note is tried, in order; negative on the side that it does not prefer.
        static constexpr std::array kDistances{30.0, -30.0, 62.0, -62.0, 110.0};
        const auto at = [&](size_t i) { return Point{x_of(i), y(median_time(points_[i]))}; };
        const auto text = [&](size_t i) { return tr("{value}: {time}", name_of(i), points_[i].time.median()); };
        const auto mark = [&](size_t i, const std::string& label, Color color, double side) {
            if (at(i).y < plot.y) return;
            dot(at(i), 8, {.fill = color, .stroke = theme_.background, .stroke_width = 2});
            for (const bool may_cross : {false, true}) {
                for (const double distance : kDistances) {
                    const Point centre{at(i).x, at(i).y + distance * side};
                    if (note(plot, centre, label, color, may_cross ? std::vector<Point>() : curve(y, median_time)))
                        return;
                }
            }
        };
        for (const size_t i : verdict_.as_good.size() <= kMostRinged ? verdict_.as_good : std::vector<size_t>()) {
            if (at(i).y > plot.y)
                dot(at(i), 6, {.fill = theme_.background, .stroke = theme_.emphasis, .stroke_width = 2.5});
        }
        mark(verdict_.best,
             sweep_.has_fixed_work() ? tr("best, {reading}", text(verdict_.best))
                                     : tr("best per thread, {reading}", text(verdict_.best)),
             theme_.emphasis, 1);
        if (verdict_.step) {
            mark(*verdict_.step, text(*verdict_.step), theme_.ink, -1);
            if (*verdict_.step - 1 != verdict_.best)
                mark(*verdict_.step - 1, text(*verdict_.step - 1), theme_.ink, 1);
        }
    }

    /// Centred on `centre` as far as the plot allows, unless another note or `line` is there.
    bool note(const Rect& plot, Point centre, const std::string& text, Color color,
              const std::vector<Point>& line = {}) {
        const TextStyle style{{scene_.type().body, Face::bold}, color, Align::center};
        const double half = scene_.text_width(text, style.font) / 2 + scene_.space().tight;
        centre.x = std::max(std::min(centre.x, plot.right() - half), plot.x + half);
        const Rect bounds = scene_.text_bounds(centre, text, style);
        const auto in_the_way = [&](const Rect& other) {
            return other.inset(-scene_.space().tight, 0).overlaps(bounds);
        };
        if (!plot.inset(0, -scene_.space().snug).encloses(bounds) || std::ranges::any_of(notes_, in_the_way))
            return false;
        for (size_t i = 1; i < line.size(); ++i) {
            const auto [top, bottom] = std::minmax(line[i - 1].y, line[i].y);
            if (bounds.overlaps(
                    Rect{line[i - 1].x, top, line[i].x - line[i - 1].x, bottom - top}.inset(-scene_.space().hair)))
                return false;
        }
        notes_.push_back(scene_.text(centre, text, style));
        return true;
    }

    std::string swept_name() const {
        switch (sweep_.swept) {
            case Swept::block: return tr("threads in a block");
            case Swept::grid:
                return tr("blocks in the grid ({sms}; {blocks} make a wave)", amount::sms(sweep_.sm_count),
                          amount::blocks(points_[0].wave_size));
            case Swept::n: return "n";
            case Swept::shared: break;
        }
        return tr("dynamic shared memory (bytes)");
    }

    /// Under `axis`, which has no height.
    void draw_values(const Rect& axis) {
        LabelRow labels(tick_row(axis, {-scene_.space().part, scene_.space().pad}));
        for (const double tick : ticks_)
            labels.place(scene_, x_(tick), tick_text(tick, 1), {{scene_.type().label}, theme_.muted});
        for (size_t i = 0; ticks_.empty() && i < points_.size(); ++i)
            labels.place(scene_, x_of(i), name_of(i), {{scene_.type().label}, theme_.ink});
        const std::string caption =
            is_geometric_ ? tr("{quantity}, one launch to a step", swept_name()) : swept_name();
        scene_.text_in(caption_row(axis), caption, {{scene_.type().label}, theme_.muted, Align::center});
    }

    Scene& scene_;
    const Theme& theme_;
    const Sweep& sweep_;
    const std::vector<SweepPoint>& points_;
    const SweepVerdict& verdict_;
    bool is_curve_;
    bool is_geometric_ = false;  ///< the values grow so fast that they are spaced evenly, and not to scale
    Scale x_;
    std::vector<double> ticks_;
    std::vector<Rect> notes_;
};

}  // namespace

Scene make_sweep_chart(const Sweep& sweep, const std::string& title, const Canvas& canvas,
                       const TextMetrics& metrics) {
    Scene scene = blank_scene(canvas, metrics);
    const SweepVerdict verdict = judge(sweep);
    const Rect room = draw_frame(
        scene,
        {.title = title.empty() ? verdict.headline.text() : title,
         .launch = sweep.launch_text(),
         .remark = canvas.is_slide ? "" : verdict.reason.text(),
         .footer = {
             (canvas.is_slide ? origin_of(sweep.origin, verbatim(sweep.device)) : sweep.provenance()).text()}});
    SweepChart(scene, sweep, verdict).draw(room);
    return scene;
}

}  // namespace ww::viz
