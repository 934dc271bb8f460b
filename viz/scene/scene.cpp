#include "scene/scene.hpp"

namespace ww::viz {
namespace {

double alignment_fraction(Align align) { return static_cast<int>(align) / 2.0; }

}  // namespace

Rect Scene::text_bounds(Point anchor, const std::string& text, const TextStyle& style) const {
    const double width = text_width(text, style.font);
    return {anchor.x - width * alignment_fraction(style.align), anchor.y - style.font.size / 2, width,
            style.font.size};
}

Rect Scene::text(Point anchor, const std::string& text, const TextStyle& style) {
    const Rect bounds = text_bounds(anchor, text, style);
    if (!text.empty()) add(Label{bounds, text, style.font, style.color});
    return bounds;
}

Rect Scene::text_in(const Rect& room, const std::string& text, const TextStyle& style) {
    const Point anchor{room.x + room.width * alignment_fraction(style.align), room.center().y};
    return this->text(anchor, metrics_->fit(text, style.font, room.width), style);
}

bool Scene::text_if_fits(const Rect& room, const std::string& text, const TextStyle& style) {
    if (room.height < style.font.size || room.width < style.font.size / 2 ||
        text_width(text, style.font) > room.width)
        return false;
    text_in(room, text, style);
    return true;
}

void Scene::text_on_plate(const Rect& room, Point at, const std::string& text, const TextStyle& style,
                          Size margin) {
    const Rect plate = text_bounds(at, text, style).inset(-margin.width, -margin.height);
    if (!room.encloses(plate)) return;
    box(plate, {.fill = theme().background, .radius = 6});
    this->text(at, text, style);
}

void Scene::paragraph(Rect& room, const std::string& text, const TextStyle& style, size_t most_lines) {
    for (const std::string& line : metrics_->wrap(text, style.font, room.width, most_lines)) {
        text_in(room.take_top(style.font.line_height()), line, style);
    }
}

std::optional<Pick> Scene::pick(Point point) const {
    for (size_t i = hits_.size(); i-- > 0;) {
        if (!hits_[i].rect.contains(point)) continue;
        if (auto found = hits_[i].pick(point)) return found;
    }
    return std::nullopt;
}

}  // namespace ww::viz
