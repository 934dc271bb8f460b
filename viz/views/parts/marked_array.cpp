#include "views/parts/marked_array.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/incident_words.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"

namespace ww::viz {
namespace {

/// What an unmarked and a marked element are.
std::array<std::string, 2> meanings_in(const checks::Incident& incident) {
    using enum checks::Check;
    if (incident.what.id() == "unwritten.short-copy") return {tr("copied back"), tr("left on the device")};
    if (incident.is_unread_input()) return {tr("read"), tr("not read")};
    switch (incident.check) {
        case uninitialized_reads: return {tr("written before"), tr("nothing wrote it")};
        case unwritten_outputs: return {tr("written"), tr("not written")};
        case expected_outputs: return {tr("as expected"), tr("not as expected")};
        case shared_races:
        case global_races: return {tr("an element"), tr("both threads use it, and either may come first")};
        case aliased_shared: return {tr("an element"), tr("overwritten through the other name")};
        case host_sync: return {tr("an element"), tr("read by the host too early")};
        default: return {tr("an element"), tr("part of the mistake")};
    }
}

/// Lays the elements out in rows, and paints each sample by how much of it is marked.
class ArrayMap {
public:
    ArrayMap(Scene& scene, const Rect& bounds, const MarkedArray& array)
        : scene_(scene),
          bounds_(bounds),
          array_(array),
          columns_(array.columns() > 0 ? array.columns() : array.size()),
          rows_(ceil_div(array.size(), columns_)) {}

    void draw() const {
        constexpr double kSmallestCell = 7;
        constexpr int64_t kMostCells = 4096;
        const Rect cell = rect_of({0, 1});
        if (std::min(cell.width, cell.height) < kSmallestCell || array_.size() > kMostCells) return paint();
        const double gap = std::min(1.5, cell.width / 12);
        for (int64_t element = 0; element < array_.size(); ++element)
            scene_.box(rect_of({element, element + 1}).inset(gap), {.fill = color_of({element, element + 1})});
    }

    /// Of elements in one row; of the whole rows, if they are in several.
    Rect rect_of(ElementRange elements) const {
        const int64_t first = std::clamp<int64_t>(elements.first, 0, array_.size() - 1);
        const int64_t last = std::clamp<int64_t>(elements.end - 1, 0, array_.size() - 1);
        const int64_t top = first / columns_;
        const int64_t rows = last / columns_ - top + 1;
        return {bounds_.x + bounds_.width * share(rows > 1 ? 0 : first % columns_, columns_),
                bounds_.y + bounds_.height * share(top, rows_),
                bounds_.width * share(rows > 1 ? columns_ : last - first + 1, columns_),
                bounds_.height * share(rows, rows_)};
    }

private:
    Color color_of(ElementRange elements) const {
        const BoxStyle style = array_.style_of(scene_.theme(), array_.look_of(elements));
        return style.fill;
    }

    void paint() const {
        constexpr double kSampleSize = 3;
        const auto across = static_cast<int>(std::min(static_cast<double>(columns_), bounds_.width / kSampleSize));
        const auto down = static_cast<int>(std::min(static_cast<double>(rows_), bounds_.height / kSampleSize));
        if (across < 1 || down < 1) return;
        // So many rows of a sample are looked at, and its last.
        constexpr int64_t kMostRows = 4;
        Image image{bounds_, across, down, {}};
        for (int64_t y = 0; y < down; ++y) {
            const int64_t top = y * rows_ / down;
            const int64_t bottom = (y + 1) * rows_ / down;
            for (int64_t x = 0; x < across; ++x) {
                auto look = MarkedArray::Look::plain;
                for (int64_t row = bottom - 1; row >= top; row -= ceil_div(bottom - top, kMostRows)) {
                    const int64_t start = row * columns_;
                    look = std::max(
                        look, array_.look_of({start + x * columns_ / across, start + (x + 1) * columns_ / across}));
                }
                image.pixels.push_back(array_.style_of(scene_.theme(), look).fill.pixel());
            }
        }
        scene_.add(std::move(image));
    }

    Scene& scene_;
    Rect bounds_;
    const MarkedArray& array_;
    int64_t columns_;
    int64_t rows_;
};

/// Over a bar: what the largest stretches are.
void name_stretches(Scene& scene, const Rect& row, const ArrayMap& map, const MarkedArray& array) {
    constexpr size_t kMostNamed = 4;
    if (array.marked().size() > kMostNamed) return;
    std::vector<ElementRange> largest = array.marked();
    std::ranges::stable_sort(largest, std::greater(), &ElementRange::size);
    const Color color = scene.theme().emphasis;
    const uint64_t size = array.incident.memory.element_bytes;
    LabelRow labels({row.x, row.y, row.width, kNoteRow});
    for (const ElementRange& range : largest) {
        const Rect rect = map.rect_of(range);
        const Message name = extent_name(array.incident.memory, {range.first * size, range.size() * size});
        if (labels.place(scene, rect.center().x, name.text(), {{scene.type().body, Face::code}, color}))
            draw_bracket(scene, {rect.x, rect.right()}, row.bottom() - scene.space().base, scene.space().snug,
                         color);
    }
}

}  // namespace

MarkedArray::MarkedArray(const checks::Incident& about, int64_t columns)
    : incident(about), columns_(columns > 1 && columns < size() ? columns : 0), kept_(size()) {
    int64_t count = 0;
    for (const checks::Extent& extent : incident.extents) {
        if (extent.bytes == 0) continue;
        const ElementRange range{element_at(extent.offset), element_at(extent.offset + extent.bytes - 1) + 1};
        if (marked_.empty() || marked_.back().end < range.first) {
            marked_.push_back({range.first, range.first});
            marked_before_.push_back(count);
        }
        count += range.end - marked_.back().end;
        marked_.back().end = range.end;
    }
    if (!marked_.empty() && static_cast<uint64_t>(count) < incident.elements) kept_ = marked_.back().end;
}

int64_t MarkedArray::element_at(uint64_t offset) const {
    constexpr int64_t kFarthest = int64_t{1} << 50;
    const int64_t bytes = incident.memory.element_bytes;
    const int64_t at = std::clamp(static_cast<int64_t>(offset), -kFarthest, kFarthest);
    return (at < 0 ? at - bytes + 1 : at) / bytes;
}

int64_t MarkedArray::marked_among(ElementRange elements) const {
    const auto before = [&](int64_t element) -> int64_t {
        const auto after = std::ranges::upper_bound(marked_, element, {}, &ElementRange::first);
        if (after == marked_.begin()) return 0;
        const ElementRange& range = *std::prev(after);
        return marked_before_[after - marked_.begin() - 1] + std::min(element, range.end) - range.first;
    };
    return before(elements.end) - before(elements.first);
}

MarkedArray::Look MarkedArray::look_of(ElementRange elements) const {
    if (elements.end <= 0 || elements.first >= size()) return Look::outside;
    if (marked_among(elements) > 0) return Look::marked;
    return elements.end > kept_ ? Look::not_kept : Look::plain;
}

std::string MarkedArray::name_of(int64_t element) const {
    return whole_element_name(incident.memory, static_cast<uint64_t>(element) * incident.memory.element_bytes);
}

std::vector<ElementRange> MarkedArray::windows(int64_t cells) const {
    std::vector<int64_t> sights;
    sights.reserve(incident.witnesses.size() + 1);
    for (const checks::Witness& witness : incident.witnesses) sights.push_back(element_at(witness.offset));
    const auto is_marked = [&](int64_t element) { return marked_among({element, element + 1}) > 0; };
    if (sights.empty() || (!marked_.empty() && std::ranges::none_of(sights, is_marked)))
        sights.push_back(marked_.empty() ? 0 : marked_.front().first);
    const auto [least, most] = std::ranges::minmax(sights);
    const ElementRange all{std::min<int64_t>(least, 0), std::max(most + 1, size())};
    if (all.size() <= cells) return {all};

    // The first sights get a window each, unless an earlier one can take them in.
    constexpr int64_t kMostWindows = 3;
    for (int64_t count = 1;; ++count) {
        const int64_t room = std::max<int64_t>((cells - count + 1) / count, 1);
        const int64_t width = columns_ > 0 ? std::min(room, columns_) : room;
        std::vector<ElementRange> found;
        for (const int64_t sight : sights) {
            const auto near = std::ranges::find_if(found, [&](const ElementRange& one) {
                return std::max(one.end, sight + 1) - std::min(one.first, sight) <= width;
            });
            if (near == found.end())
                found.push_back({sight, sight + 1});
            else
                *near = {std::min(near->first, sight), std::max(near->end, sight + 1)};
        }
        if (std::ssize(found) > count && count < kMostWindows) continue;
        found.resize(std::min<size_t>(found.size(), count));
        std::ranges::sort(found, {}, &ElementRange::first);
        std::vector<ElementRange> windows;
        for (const ElementRange& one : found) {
            ElementRange within = all;
            const int64_t row = columns_ >= width && one.first >= 0 ? one.first / columns_ * columns_ : -1;
            if (row >= 0 && one.end <= row + columns_ && row + columns_ <= size()) within = {row, row + columns_};
            const int64_t first =
                std::clamp(one.first - (width - one.size() + 1) / 2, within.first, within.end - width);
            if (!windows.empty() && windows.back().end >= first)
                windows.back().end = std::max(windows.back().end, first + width);
            else
                windows.push_back({first, first + width});
        }
        return windows;
    }
}

BoxStyle MarkedArray::style_of(const Theme& theme, Look look) const {
    switch (look) {
        case Look::plain: return {.fill = theme.series[1]};
        case Look::not_kept: return {.fill = theme.exited};
        case Look::marked: return {.fill = theme.emphasis};
        case Look::outside: break;
    }
    return {.fill = mix(theme.background, theme.emphasis, 0.16),
            .stroke = theme.emphasis,
            .stroke_width = 2.5,
            .dashed = true};
}

std::vector<LegendEntry> MarkedArray::legend(const Theme& theme) const {
    const auto [plain, marked] = meanings_in(incident);
    std::vector<LegendEntry> entries;
    if (marked_among({0, kept_}) < kept_) entries.push_back({style_of(theme, Look::plain), plain});
    if (!marked_.empty()) entries.push_back({style_of(theme, Look::marked), marked});
    if (kept_ < size()) entries.push_back({style_of(theme, Look::not_kept), tr("not kept in the capture")});
    if (std::ranges::any_of(incident.witnesses,
                            [&](const checks::Witness& one) { return one.offset >= incident.memory.bytes; }))
        entries.push_back({style_of(theme, Look::outside), tr("outside the array")});
    return entries;
}

std::vector<Rect> draw_array_map(Scene& scene, Rect room, const MarkedArray& array,
                                 const std::vector<ElementRange>& windows) {
    const Theme& theme = scene.theme();
    Rect names;
    if (array.columns() > 0) {
        // Cells are square, unless that leaves only a sliver.
        constexpr double kMostSlender = 3;
        const int64_t rows = ceil_div(array.size(), array.columns());
        const double ratio = std::clamp(share(array.columns(), rows), 1 / kMostSlender, kMostSlender);
        room.take_bottom(kLabelRow, scene.space().snug);
        room.width = std::min(room.width, room.height * ratio);
        room.height = room.width / ratio;
        scene.text_if_fits(
            {room.x, room.bottom() + scene.space().snug, room.width, kLabelRow},
            tr("{rows} rows of {elements}", Count{static_cast<uint64_t>(rows)}, amount::elements(array.columns())),
            {{scene.type().label}, theme.muted, Align::center});
    } else {
        names = room.take_top(kNoteRow + scene.space().part);
    }
    const ArrayMap map(scene, room, array);
    map.draw();
    if (array.columns() == 0) name_stretches(scene, names, map, array);
    std::vector<Rect> frames;
    for (const ElementRange& window : windows) {
        frames.push_back(map.rect_of(window).inset(-scene.space().hair));
        scene.box(frames.back(), {.stroke = theme.ink, .stroke_width = 3});
    }
    return frames;
}

}  // namespace ww::viz
