// The step view's source listing, with the warp's lanes beside the lines that they are on.
#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/panels/step.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/source_text.hpp"

namespace ww::viz {
namespace {

constexpr double kListingLeading = 1.36;  ///< a row's height, for its font's size
constexpr double kMostLeading = 1.8;

struct LineRange {
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;

    uint32_t size() const { return last - first + 1; }
    bool holds(uint32_t line) const { return first <= line && line <= last; }
    void add(uint32_t line) {
        first = std::min(first, line);
        last = std::max(last, line);
    }
};

/// The lines of the step's file that hold code which ran, or only those of one function.
LineRange lines_with_code(const ShownStep& shown, std::optional<uint32_t> function = std::nullopt) {
    const values::Trace& trace = shown.history.trace;
    LineRange range;
    range.add(std::max(shown.line().line, 1U));
    const auto add = [&](SourceLine line, uint32_t scope) {
        if (line.known() && line.file == shown.line().file &&
            (!function || values::function_scope(trace, scope) == function))
            range.add(line.line);
    };
    for (const values::Place& place : trace.places) add(place.line, place.scope);
    for (const values::Variable& variable : trace.variables) add(variable.declared, variable.scope);
    add(shown.launch.definition, 0);
    return range;
}

/// `rows` lines around the step's. They move only when a step comes to their edge, as in an editor.
LineRange scrolled_lines(const ShownStep& shown, uint32_t rows) {
    const LineRange all = lines_with_code(shown);
    if (all.size() <= rows) return all;
    const LineRange function = lines_with_code(shown, shown.calls.back().function);
    if (function.size() <= rows) {
        const uint32_t first = std::min(function.first, all.last + 1 - rows);
        return {first, first + rows - 1};
    }
    const uint32_t margin = rows > 4 ? 1 : 0;
    uint32_t first = function.first;
    for (uint32_t step = 0; step <= shown.number; ++step) {
        const SourceLine line = shown.history.line_of(step);
        if (line.file != shown.line().file || !function.holds(line.line) ||
            (line.line >= first + margin && line.line + margin < first + rows))
            continue;
        first =
            std::clamp(line.line - std::min(line.line, (rows - 1) / 2), function.first, function.last + 1 - rows);
    }
    return {first, first + rows - 1};
}

class StepListing {
public:
    StepListing(Scene& scene, const Rect& room, const SharedStep& shown)
        : scene_(scene), theme_(scene.theme()), shown_(shown), room_(room) {
        if (const uint32_t file = shown->line().file; file < shown->capture.sources.size())
            file_ = split(shown->capture.sources[file].text, '\n');
        for (uint32_t step = 0; step < shown->history.size(); ++step) {
            const values::Step& own = shown->history.warp.steps[step];
            if (own.place >= is_run_.size()) is_run_.resize(own.place + 1);
            is_run_[own.place] = true;
        }
        lay_out();
    }

    std::vector<LaneState> draw() {
        Rect room = room_;
        Rect top = room.take_top(kLabelRow);
        top.width = strip_.x - top.x - scene_.text_width(tr("lane"), {scene_.type().fine}) - scene_.space().section;
        const std::optional<uint32_t> chosen = shown_->lane;
        const bool has_sums = chosen && draw_step_arithmetic(scene_, top, *shown_, *chosen);
        if (const uint32_t file = shown_->line().file; !has_sums && file < shown_->capture.sources.size())
            scene_.text_in(top, shown_->capture.sources[file].name, {{scene_.type().fine}, theme_.muted});
        draw_lane_numbers();
        const std::vector<SourceLine> lines = choose_lines();
        for (size_t i = 0; i < lines.size(); ++i) {
            if (i > 0 && lines[i] != SourceLine{lines[i - 1].file, lines[i - 1].line + 1})
                scene_.add(Line{{{room.x, room.y}, {room.right(), room.y}}, theme_.muted, 1, true});
            draw_line(room, lines[i]);
        }
        std::set<LaneState> states;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) states.insert(shown_->state_of(lane));
        return {states.begin(), states.end()};
    }

private:
    /// For the sake of whole lines of code, the lanes shrink, then the letters, and then the words beside the lanes
    /// go.
    void lay_out() {
        constexpr Span kLaneWidths{4, 16};
        constexpr double kClearLane = 10;
        constexpr double kForWords = 190;
        const LineRange all = lines_with_code(*shown_);
        size_t longest = 0;
        for (uint32_t line = all.first; line <= std::min<size_t>(all.last, file_.size()); ++line) {
            const std::string text = text_on({shown_->line().file, line});
            longest = std::max(longest, std::min(text.size(), text.find("//")));
        }
        const size_t digits = std::to_string(all.last).size();
        const auto spare = [&] {
            return room_.width - static_cast<double>(longest + digits + 6) * scene_.text_width("0", font_);
        };
        const auto has_room_for_words = [&] { return spare() >= kForWords + kClearLane * kWarpSize; };
        const double height = room_.height - kLabelRow;
        font_ = {scene_.type().callout, Face::code};
        while (font_.size > scene_.type().fine &&
               (!has_room_for_words() || listing_lines(*shown_) * font_.size * kListingLeading > height))
            font_.size -= scene_.type().step;
        words_width_ = has_room_for_words() ? kForWords : 0;
        const double lane =
            kLaneWidths.clamp(std::floor(std::max(spare() - words_width_, room_.width / 6) / kWarpSize));
        const double right = room_.right() - words_width_ - scene_.space().snug;
        strip_ = {right - lane * kWarpSize, room_.y, lane * kWarpSize, kLabelRow};

        rows_ = std::max(1U, static_cast<uint32_t>(height / (font_.size * kListingLeading) + 1e-6));
        row_height_ = std::min(height / std::min(rows_, listing_lines(*shown_)), kMostLeading * font_.size);
        letter_ = scene_.text_width("0", font_);
        number_width_ = static_cast<double>(digits + 1) * letter_;
    }

    std::string text_on(SourceLine line) const {
        if (line.file != shown_->line().file && line.file < shown_->capture.sources.size())
            return fmt::format("{}:{}  {}", shown_->capture.sources[line.file].name, line.line,
                               with_tabs_expanded(shown_->capture.text_of(line)));
        return line.file == shown_->line().file && line.line - 1 < file_.size()
                   ? with_tabs_expanded(file_[line.line - 1])
                   : "";
    }

    double code_left() const { return room_.x + number_width_ + 2 * letter_; }

    LaneMask lanes_waiting_on(SourceLine line) const {
        LaneMask lanes = 0;
        for (const values::Waiters& group : shown_->where.waiting) lanes |= group.line == line ? group.lanes : 0;
        return lanes;
    }

    /// The current line is wrapped, where others are cut short. In a narrow column, its lanes have a row to
    /// themselves.
    std::vector<std::string> pieces_of(SourceLine line) const {
        constexpr uint32_t kMostPieces = 3;
        constexpr double kNarrow = 640;
        const std::string text = text_on(line);
        const bool is_current = line == shown_->line();
        const bool adds_row = is_current && room_.width < kNarrow && rows_ > 2;
        const bool is_beside_lanes = !adds_row && (is_current || lanes_waiting_on(line) != 0);
        const double room = (is_beside_lanes ? strip_.x : room_.right()) - code_left() - indent_of(text) - letter_;
        std::vector<std::string> pieces = scene_.metrics().wrap(
            std::string(trim(text)), font_, room, is_current ? std::clamp(rows_ / 2, 1U, kMostPieces) : 1);
        if (adds_row) pieces.emplace_back();
        return pieces;
    }

    double indent_of(const std::string& text) const {
        return std::min(static_cast<double>(text.size() - trim(text).size()) * letter_,
                        (strip_.x - code_left()) / 4);
    }

    /// Lines on which lanes wait, and that of the call, take the place of some if they are out of sight.
    std::vector<SourceLine> choose_lines() const {
        const auto rows = rows_ + 1 - static_cast<uint32_t>(pieces_of(shown_->line()).size());
        const uint32_t file = shown_->line().file;
        for (uint32_t spared = 0;; ++spared) {
            const LineRange range = scrolled_lines(*shown_, rows - spared);
            std::set<SourceLine> lines;
            for (const values::Waiters& group : shown_->where.waiting) lines.insert(group.line);
            if (const size_t calls = shown_->calls.size(); calls > 1) lines.insert(shown_->calls[calls - 2].line);
            std::erase_if(lines, [&](SourceLine line) {
                return !line.known() || (line.file == file && range.holds(line.line));
            });
            if (lines.size() + range.size() > rows && spared < rows / 2) continue;
            while (lines.size() + range.size() > rows) lines.erase(std::prev(lines.end()));
            for (uint32_t i = 0; i < range.size(); ++i) lines.insert({file, range.first + i});
            return {lines.begin(), lines.end()};
        }
    }

    void draw_lane_numbers() {
        const TextStyle style{{scene_.type().fine}, theme_.muted};
        const double width = strip_.width / kWarpSize;
        const uint32_t stride = std::max(8U, naming_stride(width, 2 * style.font.size));
        for (uint32_t lane = 0; lane < kWarpSize; lane += stride)
            scene_.text({strip_.x + lane * width, strip_.center().y}, std::to_string(lane), style);
        scene_.text({strip_.x - scene_.space().near, strip_.center().y}, tr("lane"),
                    {style.font, style.color, Align::right});
    }

    bool has_steps(SourceLine line) const {
        for (size_t place = 0; place < is_run_.size(); ++place) {
            if (is_run_[place] && shown_->history.trace.places[place].line == line) return true;
        }
        return false;
    }

    void draw_line(Rect& room, SourceLine line) {
        const std::vector<std::string> pieces = pieces_of(line);
        const Rect band = room.take_top(row_height_ * static_cast<double>(pieces.size()));
        const bool is_current = line == shown_->line();
        const bool is_calling = std::ranges::count(shown_->calls, line, &values::Call::line) > 0;
        if (is_current)
            scene_.box(band, {.fill = theme_.panel, .stroke = theme_.running, .stroke_width = 2, .radius = 6});
        if (is_calling && !is_current) scene_.box(band, {.fill = theme_.panel, .radius = 6});

        Rect row{band.x, band.y, number_width_, row_height_};
        const double middle = row.center().y;
        scene_.text({row.right(), middle}, line.file == shown_->line().file ? std::to_string(line.line) : "",
                    {font_, is_current ? theme_.ink : theme_.muted, Align::right});
        if (is_current) {
            const double x = row.right() + letter_ / 2;
            scene_.add(Area{{{x, middle - letter_ * 0.6}, {x + letter_, middle}, {x, middle + letter_ * 0.6}},
                            theme_.running});
        }
        const bool is_run = has_steps(line);
        row.x = code_left() + indent_of(text_on(line));
        for (const std::string& piece : pieces) {
            scene_.text({row.x, row.center().y}, piece, {font_, is_run ? theme_.ink : theme_.muted});
            row.y += row_height_;
        }
        scene_.on_pointer(band, [shown = shown_, line](Point) {
            const auto next = [&](LaneMask lanes) {
                return values::step_on_line(shown->history, line, shown->number + 1, lanes);
            };
            std::optional<uint32_t> step = shown->lane ? next(1U << *shown->lane) : std::nullopt;
            if (!step) step = next(kAllLanes);
            const std::string advice = step ? tr("Click to go to step {step}, on this line.", Count{*step + 1})
                                            : tr("This warp has no recorded step on this line.");
            return shown->pick(fmt::format("{}\n{}", with_tabs_expanded(shown->capture.text_of(line)), advice),
                               std::nullopt, step);
        });
        draw_lanes_on({strip_.x, band.bottom() - row_height_, strip_.width, row_height_}, line);
    }

    /// The current line also has the lanes that are on none.
    void draw_lanes_on(const Rect& strip, SourceLine line) {
        const values::Whereabouts& where = shown_->where;
        const bool is_current = line == shown_->line();
        const LaneMask waiting = lanes_waiting_on(line);
        const LaneMask drawn =
            waiting | (is_current ? where.running | where.exited | where.absent | where.unknown : 0);
        if (drawn == 0) return;
        const double width = strip.width / kWarpSize;
        const double height = std::min(strip.height - scene_.space().snug, scene_.space().section);
        for_each_lane(drawn, [&](uint32_t lane) {
            const Rect cell{strip.x + lane * width, strip.center().y - height / 2, width - (width > 8 ? 2 : 1),
                            height};
            BoxStyle style = style_of(theme_, shown_->state_of(lane));
            style.stroke_width = 1;
            scene_.box(cell, style);
            if (lane == shown_->lane) scene_.box(cell.inset(-1), {.stroke = theme_.ink, .stroke_width = 2});
        });
        scene_.on_pointer(strip, [shown = shown_, strip, drawn](Point at) -> std::optional<Pick> {
            const auto lane =
                std::min(static_cast<uint32_t>((at.x - strip.x) / strip.width * kWarpSize), kWarpSize - 1);
            if (!has_lane(drawn, lane)) return std::nullopt;
            return shown->pick(shown->state_in_words(lane), lane, shown->number);
        });
        const Rect words{strip.right() + scene_.space().near, strip.y, words_width_ - scene_.space().near,
                         strip.height};
        const LaneMask lanes = is_current ? where.running : waiting;
        std::string text = lanes_in(lanes).text();
        if (scene_.text_width(text, {scene_.type().label, Face::bold}) > words.width)
            text = amount::lanes(lane_count(lanes)).text();
        if (words_width_ > 0)
            scene_.text_in(words, text, {{scene_.type().label, is_current ? Face::bold : Face::text}, theme_.ink});
    }

    Scene& scene_;
    const Theme& theme_;
    const SharedStep& shown_;
    Rect room_;
    std::vector<std::string_view> file_;
    std::vector<bool> is_run_;  ///< by place
    Rect strip_;                ///< of the lanes' numbers
    Font font_;
    uint32_t rows_ = 1;
    double row_height_ = 0;
    double letter_ = 0;
    double number_width_ = 0;
    double words_width_ = 0;
};

}  // namespace

uint32_t listing_lines(const ShownStep& shown) {
    // With room for the current line to wrap, and for those of another file.
    const auto is_elsewhere = [&](const values::Place& place) { return place.line.file != shown.line().file; };
    return lines_with_code(shown).size() + (std::ranges::any_of(shown.history.trace.places, is_elsewhere) ? 3 : 1);
}

Span listing_heights(const Scene& scene, uint32_t lines) {
    return {kLabelRow + lines * scene.type().fine * kListingLeading,
            kLabelRow + lines * scene.type().heading * kMostLeading};
}

std::vector<LaneState> draw_step_listing(Scene& scene, Rect room, const SharedStep& shown) {
    return StepListing(scene, room, shown).draw();
}

}  // namespace ww::viz
