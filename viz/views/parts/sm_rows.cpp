#include "views/parts/sm_rows.hpp"

#include <cmath>

#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "scene/strips.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

constexpr double kThinnestWarp = 4;
constexpr double kNarrowestOpened = 24;  ///< a shorter bar has too little length to tell its warps' ends apart
constexpr double kBlockNameStrip = 28;
constexpr Span kBlockNameSizes{19, 30};
constexpr double kSmNameRoom = 26;
constexpr double kTallRow = 60;  ///< its SM is named at the size of a heading

/// With more bars or thinner tracks, an image is both faster and truer.
constexpr size_t kMostBars = 2500;
constexpr double kThinnestTrack = 1.5;

/// Bars smaller than these lose the hairline that parts them from the next, or their round corners.
constexpr Size kSmallestParted{6, 3.5};
constexpr double kSmallestRounded = 16;

bool opens_into_warps(const Launch& launch, double track_height) {
    return launch.shape.warps_per_block() > 1 && track_height / launch.shape.warps_per_block() >= kThinnestWarp;
}

/// The part of a block's bar that its warps share; a tall bar keeps a strip for its name.
Rect warp_area(Rect bar, uint32_t warps) {
    if (bar.height >= kBlockNameStrip + 2 + kThinnestWarp * warps) bar.take_top(kBlockNameStrip);
    return bar.inset(0, 1);
}

}  // namespace

SmRows::SmRows(Scene& scene, const Subject& subject, const Rect& plot, Span rows, Span time)
    : scene_(scene),
      subject_(subject),
      schedule_(subject.analysis.schedule),
      plot_(plot),
      x_{time, {plot.x, plot.right()}},
      y_{rows, {plot.y, plot.bottom()}},
      first_row_(static_cast<size_t>(rows.from + 1e-6)),
      end_row_(std::min(schedule_.sms.size(), static_cast<size_t>(std::ceil(rows.to - 1e-6)))),
      tracks_(schedule_.most_tracks),
      odd_wave_(scene.theme().running),
      even_wave_(shows_waves(schedule_) ? scene.theme().nth(1) : odd_wave_) {}

void SmRows::draw_names() const {
    const auto every = size_t{naming_stride(row_height(), kSmNameRoom)};
    for (size_t row = round_up(first_row_, every); row < end_row_; row += every) {
        const Rect part = row_rect(row).clipped_to(plot_);
        if (part.height < std::min(row_height() - 0.01, kSmNameRoom)) continue;
        scene_.text({plot_.x - scene_.space().base, part.center().y}, sm_label(schedule_.sms[row].sm),
                    {{row_height() > kTallRow ? scene_.type().heading : scene_.type().label},
                     scene_.theme().ink,
                     Align::right});
    }
}

bool SmRows::is_striped() const {
    constexpr uint32_t kFewestPixels = 8;  // finer stripes would only shimmer
    return row_height() * scene_.density() >= std::max(kFewestPixels, tracks_);
}

bool SmRows::draw_from_sums(const Rect& rect) const {
    const auto columns = static_cast<size_t>(std::max(1L, std::lround(rect.width * scene_.density())));
    const Span bins{x_.values.from / schedule_.span.count * kTimeBins,
                    x_.values.to / schedule_.span.count * kTimeBins};
    const double step = bins.length() / static_cast<double>(columns);
    if (schedule_.sms[0].resident_before.empty() || shows_waves(schedule_) || schedule_.tail_blocks > 0 || step < 1)
        return false;
    std::vector<size_t> edges(columns + 1);
    for (size_t i = 0; i <= columns; ++i)
        edges[i] =
            static_cast<size_t>(Span{0, kTimeBins}.clamp(std::round(bins.from + step * static_cast<double>(i))));
    const std::array inks{0U, (marks_few() ? scene_.theme().exited : odd_wave_).pixel(), odd_wave_.pixel()};
    Image image{rect, static_cast<int>(columns), static_cast<int>(end_row_ - first_row_),
                std::vector<uint32_t>(columns * (end_row_ - first_row_))};
    for (size_t row = first_row_; row < end_row_; ++row) {
        const std::vector<float>& before = schedule_.sms[row].resident_before;
        for (size_t i = 0; i < columns; ++i) {
            const float time = before[edges[i + 1]] - before[edges[i]];
            const bool is_full = 2 * time >= static_cast<float>((edges[i + 1] - edges[i]) * tracks_);
            image.pixels[(row - first_row_) * columns + i] = inks[time > 0 ? (is_full ? 2 : 1) : 0];
        }
    }
    scene_.add(std::move(image));
    return true;
}

void SmRows::draw_image() const {
    const uint32_t lines = is_striped() ? tracks_ : 1;
    const double top = row_rect(first_row_).y;
    const Rect rect{plot_.x, top, plot_.width, row_rect(end_row_).y - top};
    if (lines == 1 && draw_from_sums(rect)) return;
    StripImage image(rect, scene_.density());
    const double origin = x_(0);
    const double scale = x_.pixels.length() / x_.values.length();
    const auto span_of = [=](const Stay& stay) {
        return Span{origin + scale * stay.start.count, origin + scale * stay.end.count};
    };
    const bool is_one_color = !shows_waves(schedule_);
    const auto ink_of = [&](const Stay& stay) {
        return StripImage::kInks[schedule_.in_tail(stay) ? 2 : (is_one_color ? 0 : stay.wave % 2)];
    };
    for (size_t row = first_row_; row < end_row_; ++row) {
        const std::vector<Track>& tracks = schedule_.sms[row].tracks;
        for (uint32_t line = 0; line < lines; ++line) {
            const uint32_t first = line * tracks_ / lines;
            const uint32_t end = (line + 1) * tracks_ / lines;
            const float weight = 1.0F / static_cast<float>(end - first);
            for (uint32_t t = first; t < std::min<size_t>(end, tracks.size()); ++t) {
                const std::span<const Stay> stays = visible(tracks[t]);
                if (is_one_color && !stays.empty() && !schedule_.in_tail(stays.back())) {
                    image.add_all(stays, ink_of(stays.back()), weight, span_of);
                    continue;
                }
                for (const Stay& stay : stays) image.add_all(std::span(&stay, 1), ink_of(stay), weight, span_of);
            }
            image.end_row({odd_wave_, even_wave_, scene_.theme().emphasis},
                          marks_few() ? std::optional(scene_.theme().exited) : std::nullopt);
        }
    }
    scene_.add(image.finish());
}

void SmRows::draw_stay(const Stay& stay, const Rect& track) const {
    const Launch& launch = subject_.launch;
    const auto bar_for = [&](Nanoseconds start, Nanoseconds end, const Rect& lane) {
        const double left = std::max(x_(start.count), plot_.x - scene_.space().part);
        const double width = std::min(x_(end.count), plot_.right() + scene_.space().part) - left;
        return Rect{left, lane.y, width > kSmallestParted.width ? width - 1 : width,
                    lane.height - (lane.height > kSmallestParted.height ? 1 : 0)};
    };
    const Rect bar = bar_for(stay.start, stay.end, track);
    const uint32_t count = launch.shape.warps_per_block();
    const bool open = opens_into_warps(launch, track.height) && bar.width >= kNarrowestOpened;
    const Color color = color_of(stay);
    const Color fill = open ? mix(scene_.theme().background, color, 0.22) : color;
    scene_.box(bar, {.fill = fill, .radius = std::min(bar.height, bar.width) > kSmallestRounded ? 4.0 : 0.0});
    Rect caption = bar;
    if (open) {
        Rect rest = warp_area(bar, count);
        caption.height = rest.y - bar.y;
        const double height = rest.height / count;
        const uint16_t sm = launch.blocks[stay.block].sm;
        for (uint32_t number = 0; number < count; ++number) {
            const Warp& warp = launch.warps_of(stay.block)[number];
            const Rect strip =
                bar_for(launch.wall_time(sm, warp.start), launch.wall_time(sm, warp.end), rest.take_top(height));
            scene_.box(strip, {.fill = color});
            if (strip.height < scene_.type().fine) continue;  // before its name is worded in vain
            scene_.text_if_fits(strip.clipped_to(plot_).inset(scene_.space().snug, 0), warp_label(number),
                                {{scene_.type().fine}, ink_on(color)});
        }
    }
    const Rect label = caption.clipped_to(plot_).inset(scene_.space().snug, 0);
    if (label.height >= scene_.type().fine && label.width > scene_.type().label) {
        const TextStyle style{{kBlockNameSizes.clamp(std::floor(label.height * 0.4)), Face::bold},
                              ink_on(fill),
                              open ? Align::left : Align::center};
        const Message name = subject_.block_name(stay.block);
        if (!launch.shape.has_clusters() ||
            !scene_.text_if_fits(label, tr("{block}, of {cluster}", name, cluster_name(launch, stay.block)), style))
            scene_.text_if_fits(label, name.text(), style);
    }
}

/// Drawn apart from the bars, so that it shows however small they are.
void SmRows::mark_selection() const {
    const ViewState& state = subject_.state;
    if (!state.block && !state.sm) return;
    const Launch& launch = subject_.launch;
    const size_t row = schedule_.row_of(launch.blocks[subject_.block].sm);
    if (row < first_row_ || row >= end_row_) return;
    Rect rect = row_rect(row);
    rect.height *= kFill;
    const std::vector<Track>& tracks = schedule_.sms[row].tracks;
    const Span life = life_of_block(subject_);
    for (size_t track = 0; state.block && track < tracks.size(); ++track) {
        if (std::ranges::count(stays_between(tracks[track], {life.from}, {life.to}), subject_.block,
                               &Stay::block) == 0)
            continue;
        rect = {x_(life.from), rect.y + static_cast<double>(track) * track_height(), x_(life.to) - x_(life.from),
                track_height()};
    }
    if (state.warp && opens_into_warps(launch, track_height())) {
        rect = warp_area({rect.x, rect.y, rect.width, rect.height - 1}, launch.shape.warps_per_block());
        rect.height /= launch.shape.warps_per_block();
        rect.y += subject_.warp * rect.height;
    }
    draw_selection(scene_, rect.inset(std::min(0.0, rect.width / 2 - 4), std::min(0.0, rect.height / 2 - 4))
                               .clipped_to(plot_.inset(-scene_.space().base)));
}

void SmRows::add_picking() const {
    // The SMs' names lie to the left of the plot.
    constexpr double kNameWidth = 96;
    scene_.on_pointer(
        {plot_.x - kNameWidth, plot_.y, plot_.width + kNameWidth, plot_.height},
        [subject = subject_, x = x_, y = y_, height = track_height()](Point point) -> std::optional<Pick> {
            const auto& sms = subject.analysis.schedule.sms;
            const auto row = static_cast<size_t>(y.value_at(point.y));
            if (row >= sms.size()) return std::nullopt;
            const double top = y(static_cast<double>(row));
            const auto track = static_cast<size_t>((point.y - top) / height);
            const auto stays = track >= sms[row].tracks.size()
                                   ? std::span<const Stay>()
                                   : stays_between(sms[row].tracks[track], {x.value_at(point.x - 0.5)},
                                                   {x.value_at(point.x + 0.5)});
            if (stays.empty() || point.x < x.pixels.from) return pick_sm(sms[row]);
            const uint32_t warps = subject.launch.shape.warps_per_block();
            const Rect area = warp_area({0, top + static_cast<double>(track) * height, 1, height - 1}, warps);
            if (!opens_into_warps(subject.launch, height) || !area.contains({0, point.y}))
                return pick_block(subject, stays[0].block);
            return pick_warp(subject, stays[0].block,
                             static_cast<uint32_t>((point.y - area.y) / area.height * warps));
        });
}

bool SmRows::is_dense() const {
    size_t bars = 0;
    for (size_t row = first_row_; row < end_row_; ++row) {
        for (const Track& track : schedule_.sms[row].tracks) bars += visible(track).size();
    }
    return bars > kMostBars || track_height() < kThinnestTrack;
}

std::vector<LegendEntry> SmRows::legend() const {
    const Theme& theme = scene_.theme();
    const bool alternates =
        shows_waves(schedule_) && schedule_.wave_starts.size() > (schedule_.tail_blocks > 0 ? 2 : 1);
    std::vector<LegendEntry> entries{
        {{.fill = odd_wave_}, alternates ? tr("block of an odd wave") : tr("resident block")}};
    if (alternates) entries.push_back({{.fill = even_wave_}, tr("of an even wave")});
    if (subject_.launch.shape.has_clusters() && !is_dense())
        entries = {cluster_legend(), {{}, cluster_seats(subject_.launch, subject_.block).text()}};
    if (schedule_.tail_blocks > 0) entries.push_back({{.fill = theme.emphasis}, tr("of the tail")});
    if (is_dense() && marks_few())
        entries.push_back(
            {{.fill = theme.exited}, tr("fewer than {blocks} on the SM", amount::blocks(ceil_div(tracks_, 2U)))});
    return entries;
}

void SmRows::draw() const {
    scene_.add(Clip{plot_});
    if (is_dense()) {
        draw_image();
    } else {
        for (size_t row = first_row_; row < end_row_; ++row) {
            Rect rest = row_rect(row);
            scene_.box({rest.x, rest.y, rest.width, rest.height * kFill},
                       {.fill = scene_.theme().rule.faded(0.18F)});
            for (const Track& track : schedule_.sms[row].tracks) {
                const Rect lane = rest.take_top(track_height());
                for (const Stay& stay : visible(track)) draw_stay(stay, lane);
            }
        }
    }
    mark_selection();
    scene_.add(Clip{});
    if (subject_.state.playhead) draw_playhead(scene_, plot_, x_(subject_.state.playhead->count));
    draw_names();
    add_picking();
}

}  // namespace ww::viz
