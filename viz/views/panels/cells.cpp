// The cells view: the array that a mistake is about, with the threads and the lines that made it.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/incident_words.hpp"
#include "analysis/values/matrix.hpp"
#include "analysis/words.hpp"
#include "capture/amounts.hpp"
#include "capture/value_text.hpp"
#include "scene/guides.hpp"
#include "views/parts/marked_array.hpp"
#include "views/subject.hpp"

namespace ww::viz {
namespace {

constexpr double kWitnessCardHeight = 76;
constexpr double kNarrowestMarkedCell = 84;
constexpr double kWidestMarkedCell = 200;
constexpr size_t kMostQuotedLines = 3;

const Finding* finding_with_cells(const Subject& subject) {
    const ViewState& state = subject.state;
    const auto has_cells = [](const Finding& one) {
        return one.incident != nullptr && one.incident->memory.elements() > 0;
    };
    if (subject.hazard != nullptr && has_cells(*subject.hazard)) return subject.hazard;
    const Finding* other = nullptr;
    for (const Finding& finding : subject.analysis.findings) {
        if (!has_cells(finding) || (state.line && *state.line != finding.line.line) ||
            (!state.buffer.empty() && state.buffer != finding.incident->memory.name))
            continue;
        if (finding.view == view_id::kCells) return &finding;
        if (other == nullptr) other = &finding;
    }
    return other;
}

int64_t columns_of(const Subject& subject, const values::Array& array) {
    if (const auto given = subject.state.shapes.find(array.name); given != subject.state.shapes.end())
        return static_cast<int64_t>(given->second.columns);
    if (array.extents.size() > 1) return static_cast<int64_t>(array.extents.back());
    if (array.space != values::Array::Space::global ||
        subject.launch.shape.block.rank() + subject.launch.shape.grid.rank() == 2)
        return 0;
    const auto matrix = values::infer_matrix(subject.capture, subject.launch, array.name);
    return matrix && matrix->rows * matrix->columns == array.elements() ? static_cast<int64_t>(matrix->columns) : 0;
}

std::string whereabouts_of(const checks::Incident& incident) {
    using enum values::Array::Space;
    const Message elements = amount::elements(incident.memory.elements());
    if (incident.memory.space == local) return tr("{elements} in a thread's own memory", elements);
    if (incident.memory.space != shared) return tr("{elements} in global memory", elements);
    if (incident.witnesses.empty()) return tr("{elements} in shared memory", elements);
    return tr("{elements} in the shared memory of {block}", elements, block_name(incident, incident.witnesses[0]));
}

std::string deed_of(const Capture& capture, const checks::Incident& incident, const checks::Witness& witness) {
    const Message place = capture.place_of(witness.line);
    if (incident.what.id() == "race.lost-update") return tr("reads it and writes it back at {place}", place);
    const std::optional<std::string> value = value_text(incident.memory, witness);
    if (!value)
        return for_operation(witness.operation, tr("reads at {place}", place), tr("writes at {place}", place),
                             tr("updates at {place}", place));
    return for_operation(witness.operation, tr("reads {value} at {place}", *value, place),
                         tr("writes {value} at {place}", *value, place),
                         tr("finds {value} at {place}", *value, place));
}

/// The lines that the finding speaks of, off the bottom of `room`.
void quote_lines(Scene& scene, Rect& room, const Capture& capture, const Finding& finding) {
    std::set<SourceLine> lines;
    const auto add = [&](SourceLine line) {
        if (!capture.text_of(line).empty() && lines.size() < kMostQuotedLines) lines.insert(line);
    };
    add(finding.line);
    add(finding.other_line);
    for (const checks::Witness& witness : finding.incident->witnesses) add(witness.line);
    if (lines.empty()) return;
    const Theme& theme = scene.theme();
    const Font font{scene.type().heading, Face::code};
    const double height = font.line_height() + scene.space().snug;
    Rect listing =
        room.take_bottom(height * static_cast<double>(lines.size()) + 2 * scene.space().near, scene.space().pad);
    scene.box(listing, {.fill = theme.panel, .radius = 10});
    listing = listing.inset(scene.space().part, scene.space().near);
    double widest = 0;
    for (const SourceLine line : lines)
        widest = std::max(widest, scene.text_width(capture.place_of(line).text(), {scene.type().label}));
    for (const SourceLine line : lines) {
        Rect row = listing.take_top(height);
        scene.text_in(row.take_left(std::min(widest + 1, row.width / 3), scene.space().pad),
                      capture.place_of(line).text(),
                      {{scene.type().label}, line == finding.line ? theme.emphasis : theme.muted});
        scene.text_in(row, std::string(capture.text_of(line)), {font, theme.ink});
    }
}

/// The magnified elements in a row, and under them a card for each witness.
class Magnifier {
public:
    Magnifier(Scene& scene, const Subject& subject, const MarkedArray& array, double width)
        : scene_(scene), subject_(subject), array_(array) {
        const auto widest =
            std::max(scene.text_width(index_of(array.size() - 1), font_) + scene.space().pad, kNarrowestMarkedCell);
        windows_ = array.windows(std::max<int64_t>(static_cast<int64_t>(width / widest), 3));
    }

    const std::vector<ElementRange>& windows() const { return windows_; }
    bool shows_all() const { return windows_[0].first <= 0 && windows_[0].end >= array_.size(); }

    /// Returns where each window went.
    std::vector<Rect> draw(Rect room) {
        double count = static_cast<double>(windows_.size()) - 1;
        for (const ElementRange& window : windows_) count += static_cast<double>(window.size());
        cell_width_ = std::min(room.width / count, kWidestMarkedCell);
        const Rect cards =
            array_.incident.witnesses.empty() ? Rect{} : room.take_bottom(kWitnessCardHeight, room.height * 0.25);
        Rect row = room.inset((room.width - count * cell_width_) / 2, 0);
        for (const ElementRange& window : windows_) {
            if (!places_.empty())
                scene_.text_if_fits(row.take_left(cell_width_), "…",
                                    {{scene_.type().large}, scene_.theme().muted, Align::center});
            places_.push_back(row.take_left(cell_width_ * static_cast<double>(window.size())));
            for (int64_t element = window.first; element < window.end; ++element) draw_cell(element);
        }
        draw_cards(cards);
        return places_;
    }

private:
    /// "[9]", "[2][1]", or a lone variable's name.
    std::string index_of(int64_t element) const {
        std::string name = array_.name_of(element);
        if (!name.ends_with(']')) return name;
        if (array_.incident.memory.extents.size() < 2) return fmt::format("[{}]", element);
        return name.substr(values::name_of(array_.incident.memory).size());
    }

    std::optional<Rect> rect_of(int64_t element) const {
        for (size_t w = 0; w < places_.size(); ++w) {
            if (element < windows_[w].first || element >= windows_[w].end) continue;
            const Rect& place = places_[w];
            return Rect{place.x + cell_width_ * static_cast<double>(element - windows_[w].first), place.y,
                        cell_width_, place.height}
                .inset(scene_.space().thin, 0);
        }
        return std::nullopt;
    }

    void draw_cell(int64_t element) {
        const Rect rect = rect_of(element).value_or(Rect{});
        BoxStyle style = array_.style_of(scene_.theme(), array_.look_of({element, element + 1}));
        style.radius = 8;
        scene_.box(rect, style);
        scene_.text_if_fits(rect, index_of(element), {font_, ink_on(style.fill), Align::center});
        scene_.on_pointer(rect, [name = array_.name_of(element)](Point /*point*/) { return Pick{name}; });
    }

    struct Card {
        const checks::Witness* witness = nullptr;
        Rect cell;
        std::string who;
        std::string deed;
        Rect rect;
    };

    /// The first witnesses that fit, each as near under its cell as the others allow.
    std::vector<Card> lay_out_cards(const Rect& row) const {
        const double gap = scene_.space().wide;
        std::vector<Card> cards;
        double taken = -gap;
        for (const checks::Witness& witness : array_.incident.witnesses) {
            const std::optional<Rect> cell = rect_of(array_.element_at(witness.offset));
            if (!cell) continue;
            Card card{&witness, *cell, witness_name(array_.incident, witness).text(),
                      deed_of(subject_.capture, array_.incident, witness), row};
            if (array_.incident.what.id() == "race.next-pass" && !cards.empty())
                card.deed = tr("{deed}, in the next iteration", card.deed);
            card.rect.width = std::min(
                row.width, 2 * gap + std::max(scene_.text_width(card.who, {scene_.type().heading, Face::bold}),
                                              scene_.text_width(card.deed, {scene_.type().body})));
            taken += card.rect.width + gap;
            if (taken > row.width) break;
            cards.push_back(std::move(card));
        }
        std::ranges::stable_sort(cards, {}, [](const Card& card) { return card.cell.x; });
        double left = row.x;
        for (Card& card : cards) {
            double together = -gap;
            for (const Card& other : cards) together += other.cell.x == card.cell.x ? other.rect.width + gap : 0;
            card.rect.x = std::max(left, card.cell.center().x - together / 2);
            left = card.rect.right() + gap;
        }
        double right = row.right();
        for (size_t i = cards.size(); i-- > 0;) {
            cards[i].rect.x = std::min(cards[i].rect.x, right - cards[i].rect.width);
            right = cards[i].rect.x - gap;
        }
        return cards;
    }

    void draw_cards(const Rect& row) {
        const Theme& theme = scene_.theme();
        const std::vector<Card> cards = lay_out_cards(row);
        for (const Card& card : cards) {
            const checks::Witness& witness = *card.witness;
            scene_.box(card.rect, {.fill = theme.panel, .stroke = theme.ink, .stroke_width = 2, .radius = 10});
            Rect lines = card.rect.inset(scene_.space().snug);
            scene_.text_in(lines.take_top(lines.height / 2), card.who,
                           {{scene_.type().heading, Face::bold}, theme.ink, Align::center});
            scene_.text_in(lines, card.deed, {{scene_.type().body}, theme.ink, Align::center});
            const Point thread{card.rect.center().x, card.rect.y - scene_.space().thin};
            // Arrows to one cell each have a part of its edge.
            const auto is_beside = [&](const Card& other) { return other.cell.x == card.cell.x; };
            const double share_of_edge =
                (static_cast<double>(std::count_if(cards.data(), &card, is_beside)) + 0.5) /
                static_cast<double>(std::ranges::count_if(cards, is_beside));
            const Point cell{card.cell.x + card.cell.width * share_of_edge,
                             card.cell.bottom() + scene_.space().tight};
            const bool reads =
                witness.operation == Operation::load && array_.incident.what.id() != "race.lost-update";
            scene_.add(Line{{reads ? cell : thread, reads ? thread : cell}, theme.ink, 3, false, true});
            scene_.on_pointer(card.rect, [pick = Pick{card.who, witness.block, witness.thread / kWarpSize,
                                                      witness.thread}](Point /*point*/) { return pick; });
        }
    }

    Scene& scene_;
    const Subject& subject_;
    const MarkedArray& array_;
    Font font_{scene_.type().heading, Face::bold};
    std::vector<ElementRange> windows_;
    std::vector<Rect> places_;
    double cell_width_ = 0;
};

/// The middle of `room`, if that is higher than `most`.
Rect at_most_high(const Rect& room, double most) { return room.inset(0, std::max(room.height - most, 0.0) / 2); }

void draw_cells(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kHighestMagnifier = 380;
    constexpr double kLeastRoomForLines = 520;
    const Finding* finding = finding_with_cells(subject);
    if (finding == nullptr)
        return draw_notice(scene, room, tr("Nothing to show"),
                           tr("This view draws the array that a mistake is about, such as an output with gaps."));
    const checks::Incident& incident = *finding->incident;
    const MarkedArray array(incident, columns_of(subject, incident.memory));
    Rect key = room.take_bottom(kLegendHeight, scene.space().part);
    draw_legend(scene, key, array.legend(scene.theme()));
    for (const SourceLine line : {finding->line, finding->other_line}) scene.cite(line, scene.theme().emphasis);
    if (room.height >= kLeastRoomForLines && !subject.state.code)
        quote_lines(scene, room, subject.capture, *finding);
    const std::string where = whereabouts_of(incident);
    draw_heading(scene, room, values::name_of(incident.memory),
                 {finding->is_rehearsed ? tr("{where}, in a simulated run on the launch's inputs", where) : where});

    Rect map;
    if (array.columns() > 0) map = room.take_left(std::min(room.width * 0.4, room.height), scene.space().column);
    Magnifier magnifier(scene, subject, array, room.width);
    const bool has_bar = array.columns() == 0 && !magnifier.shows_all();
    if (has_bar) map = room.take_top(room.height * 0.27, room.height * 0.13);
    const std::vector<Rect> places = magnifier.draw(has_bar ? room : at_most_high(room, kHighestMagnifier));
    if (map.width <= 0) return;
    const std::vector<Rect> frames = draw_array_map(scene, map, array, magnifier.windows());
    if (has_bar) {
        for (size_t w = 0; w < frames.size(); ++w) {
            const double y = places[w].y - scene.space().tight;
            scene.line({frames[w].x, frames[w].bottom()}, {places[w].x + scene.space().thin, y},
                       scene.theme().muted);
            scene.line({frames[w].right(), frames[w].bottom()}, {places[w].right() - scene.space().thin, y},
                       scene.theme().muted);
        }
    }
    draw_legend(scene, key, {{{.stroke = scene.theme().ink, .stroke_width = 3}, tr("magnified")}});
}

Message cells_title(const Subject& subject) {
    const Finding* finding = finding_with_cells(subject);
    if (finding == nullptr) return say("title.no-cells", "No finding of this launch marks an array's elements");
    return finding->headline.empty() ? finding->message : finding->headline;
}

}  // namespace

extern const Panel kCellsPanel{.title = cells_title, .draw = draw_cells};

}  // namespace ww::viz
