#include "views/parts/listing.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/parts/source_text.hpp"

namespace ww::viz {
namespace {

constexpr double kCodeLeading = 1.4;
constexpr double kListingPadding = 12;
constexpr size_t kHangingIndent = 2;
constexpr size_t kMostWrappedRows = 40;
constexpr double kMostWrapping = 1.5;  ///< rows per line

struct ListedText {
    size_t indent = 0;
    std::string code;
    std::optional<Color> color;
    size_t rank = 0;  ///< the highest goes first where there is no room
};

class Listing {
public:
    Listing(const Scene& scene, const Capture& capture, const Lines& context, const std::vector<Citation>& cited)
        : scene_(scene), capture_(capture), font_{scene.type().fine, Face::code} {
        for (const Citation& citation : cited) {
            const SourceLine line{citation.file, citation.line};
            if (!capture.text_of(line).empty())
                lines_.try_emplace(line, ListedText{.color = citation.color, .rank = lines_.size()});
        }
        const std::map<SourceLine, ListedText> marked = lines_;
        for (const SourceLine line : context) {
            size_t distance = marked.empty() ? line.line : UINT32_MAX;
            for (const auto& [mark, text] : marked) {
                if (mark.file == line.file)
                    distance =
                        std::min<size_t>(distance, std::max(mark.line, line.line) - std::min(mark.line, line.line));
            }
            lines_.try_emplace(line, ListedText{.rank = marked.size() + distance});
        }
        read_texts();
    }

    bool empty() const { return lines_.empty(); }

    double natural_width() const {
        double widest = 0;
        for (const auto& [line, text] : lines_)
            widest = std::max(widest, indent_of(text.indent) + scene_.text_width(text.code, font_));
        return widest + numbers_width() + 2 * kListingPadding + 1;
    }

    double height(double width) const {
        double rows = (names_files() ? 1 : 0) + (left_out_ > 0 ? 1 : 0);
        SourceLine above = lines_.begin()->first;
        for (const auto& [line, text] : lines_) {
            rows += static_cast<double>(rows_of(text, width).size()) + (line.file != above.file ? 1 : 0);
            above = line;
        }
        return rows * row_height() + 2 * kListingPadding;
    }

    /// The largest type in which little wraps, or else the smallest, and without the lines that matter least.
    void fit(const Rect& room) {
        const TypeScale& type = scene_.type();
        for (font_.size = type.callout; font_.size > type.fine; font_.size -= type.step) {
            const double allowed = font_.size > type.label ? 1 : kMostWrapping;
            if (height(room.width) <= std::min(room.height, allowed * height(natural_width()))) return;
        }
        while (lines_.size() > 1 && (static_cast<double>(lines_.size()) * row_height() > room.height ||
                                     height(room.width) > room.height)) {
            const auto last =
                std::ranges::max_element(lines_, {}, [](const auto& entry) { return entry.second.rank; });
            left_out_ += last->second.color ? 1 : 0;
            lines_.erase(last);
        }
    }

    void draw(Scene& scene, Rect room) const {
        const Theme& theme = scene.theme();
        room.height = std::min(room.height, height(room.width));
        scene.box(room, {.fill = theme.panel, .radius = 10});
        room = room.inset(0, kListingPadding);
        const auto remark = [&](const std::string& text) {
            scene.text_in(room.take_top(row_height()).inset(kListingPadding, 0), text,
                          {{scene.type().fine, Face::bold}, theme.muted});
        };
        std::optional<SourceLine> above;
        for (const auto& [line, text] : lines_) {
            if (names_files() && (!above || above->file != line.file)) {
                remark(capture_.sources[line.file].name);
            } else if (above && line.line > above->line + 1) {
                scene.add(Line{{{room.x, room.y}, {room.right(), room.y}}, theme.muted, 1, true});
            }
            above = line;
            draw_line(scene, room, line.line, text);
        }
        if (left_out_ > 0) remark(tr_n("and {count} more line", "and {count} more lines", left_out_));
    }

private:
    /// Indentation is halved, since width is what a listing lacks.
    void read_texts() {
        std::map<uint32_t, std::vector<std::string_view>> files;
        size_t least = SIZE_MAX;
        size_t step = SIZE_MAX;
        for (auto& [line, text] : lines_) {
            if (!files.contains(line.file)) files[line.file] = split(capture_.sources[line.file].text, '\n');
            const std::string whole = with_tabs_expanded(files[line.file][line.line - 1]);
            text.code = trim(whole);
            text.indent = whole.size() - text.code.size();
            if (!text.code.empty()) least = std::min(least, text.indent);
        }
        for (const auto& [line, text] : lines_)
            step = text.indent > least ? std::min(step, text.indent - least) : step;
        for (auto& [line, text] : lines_)
            text.indent = text.code.empty() ? 0 : (text.indent - least) / (step > 2 ? 2 : 1);
    }

    bool names_files() const { return lines_.rbegin()->first.file != 0 || capture_.sources.size() > 1; }
    double row_height() const { return font_.size * kCodeLeading; }
    double indent_of(size_t spaces) const { return static_cast<double>(spaces) * scene_.text_width("0", font_); }
    double numbers_width() const {
        uint32_t last = 0;
        for (const auto& [line, text] : lines_) last = std::max(last, line.line);
        return indent_of(std::to_string(last).size() + 1) + scene_.space().thin;
    }
    double code_width(double width) const { return width - numbers_width() - 2 * kListingPadding; }
    double indent_in(const ListedText& text, double width) const {
        return std::min(indent_of(text.indent), code_width(width) / 4);
    }

    std::vector<std::string> rows_of(const ListedText& text, double width) const {
        const double room = code_width(width) - indent_in(text, width);
        if (scene_.text_width(text.code, font_) <= room) return {text.code};
        return scene_.metrics().wrap(text.code, font_, room - indent_of(kHangingIndent), kMostWrappedRows);
    }

    void draw_line(Scene& scene, Rect& room, uint32_t number, const ListedText& text) const {
        constexpr double kTint = 0.22;
        const Theme& theme = scene.theme();
        const std::vector<std::string> rows = rows_of(text, room.width);
        Rect band = room.take_top(std::min(static_cast<double>(rows.size()) * row_height(), room.height));
        if (text.color) {
            scene.box(band, {.fill = mix(theme.panel, *text.color, kTint)});
            scene.box({band.x, band.y, scene.space().snug, band.height}, {.fill = *text.color});
        }
        band = band.inset(kListingPadding, 0);
        const Rect numbers = band.take_left(numbers_width(), indent_in(text, room.width));
        scene.text({numbers.right() - indent_of(1), band.y + row_height() / 2}, std::to_string(number),
                   {font_, theme.muted, Align::right});
        for (size_t i = 0; i < rows.size() && band.height > row_height() / 2; ++i) {
            const Rect row = band.take_top(row_height());
            scene.text({row.x + indent_of(i == 0 ? 0 : kHangingIndent), row.center().y}, rows[i],
                       {font_, text.color ? theme.ink : theme.muted});
        }
    }

    const Scene& scene_;
    const Capture& capture_;
    Font font_;
    std::map<SourceLine, ListedText> lines_;
    size_t left_out_ = 0;  ///< of the cited lines
};

}  // namespace

Rect take_listing_room(const Scene& scene, Rect& room, const Analysis& run) {
    constexpr Span kWidthShares{0.3, 0.42};
    constexpr double kMostOnTop = 0.33;
    const Listing listing(scene, run.capture, lines_around(run.capture, run.launch.definition), {});
    if (listing.empty()) return {};
    const double larger = scene.type().heading / scene.type().fine;
    if (const double height = listing.height(room.width / larger) * larger; height <= room.height * kMostOnTop)
        return room.take_top(height, scene.space().part);
    return room.take_left(room.width * kWidthShares.clamp(listing.natural_width() * larger / room.width),
                          scene.space().section);
}

double listing_height(const Scene& scene, const Capture& capture, const Lines& lines, double width) {
    const Listing listing(scene, capture, lines, {});
    return listing.empty() ? 0 : listing.height(width);
}

void draw_listing(Scene& scene, const Rect& room, const Capture& capture, const Lines& context,
                  const std::vector<Citation>& cited) {
    Listing listing(scene, capture, context, cited);
    if (listing.empty()) return;
    listing.fit(room);
    listing.draw(scene, room);
}

void draw_listing(Scene& scene, const Rect& room, const Analysis& run, const std::vector<Citation>& cited) {
    draw_listing(scene, room, run.capture, lines_around(run.capture, run.launch.definition), cited);
}

}  // namespace ww::viz
