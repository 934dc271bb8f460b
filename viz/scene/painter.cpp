#include "scene/painter.hpp"

#include <cairo.h>

#include <array>
#include <cmath>
#include <memory>
#include <numbers>

namespace ww::viz {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;
using Context = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

Surface wrap_pixels(const uint32_t* pixels, int width, int height) {
    // Cairo wants a mutable pointer even for a surface that it only reads.
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<uint32_t*>(pixels));
    return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, width, height, 4 * width),
            cairo_surface_destroy};
}

class Painter {
public:
    Painter(cairo_t* cairo, double density) : cairo_(cairo), density_(density) {}

    void operator()(const Box& box) const {
        const BoxStyle& style = box.style;
        const Rect rect = snapped(box.rect);
        if (style.fill.alpha > 0) {
            outline(rect, style.radius);
            use(style.fill);
            style.texture == Texture::none ? cairo_fill(cairo_) : fill_textured(style);
        }
        if (style.stroke.alpha > 0) {
            outline(rect.inset(style.stroke_width / 2), style.radius);
            stroke(style.stroke, style.stroke_width, style.dashed);
        }
    }

    void operator()(const Line& line) const {
        for (const Point& point : line.points) cairo_line_to(cairo_, point.x, point.y);
        stroke(line.color, line.width, line.dashed);
        if (!line.arrow) return;
        const Point tip = line.points.back();
        const Point before = line.points[line.points.size() - 2];
        cairo_save(cairo_);
        cairo_translate(cairo_, tip.x, tip.y);
        cairo_rotate(cairo_, std::atan2(tip.y - before.y, tip.x - before.x));
        for (const Point corner : {Point{3, 0}, Point{-12, 7}, Point{-12, -7}})
            cairo_line_to(cairo_, corner.x, corner.y);
        cairo_fill(cairo_);
        cairo_restore(cairo_);
    }

    void operator()(const Area& area) const {
        for (const Point& point : area.points) cairo_line_to(cairo_, point.x, point.y);
        use(area.color);
        cairo_fill(cairo_);
    }

    void operator()(const Label& label) const {
        use(label.color);
        show_text(cairo_, label.text, label.font, {label.bounds.x, label.bounds.center().y});
    }

    void operator()(const Image& image) const {
        const Rect rect = snapped(image.rect);
        if (image.pixels.empty() || rect.width <= 0 || rect.height <= 0) return;
        const Surface source = wrap_pixels(image.pixels.data(), image.columns, image.rows);
        cairo_save(cairo_);
        cairo_translate(cairo_, rect.x, rect.y);
        cairo_scale(cairo_, rect.width / image.columns, rect.height / image.rows);
        cairo_set_source_surface(cairo_, source.get(), 0, 0);
        cairo_pattern_set_filter(cairo_get_source(cairo_), CAIRO_FILTER_NEAREST);
        cairo_paint(cairo_);
        cairo_restore(cairo_);
    }

    void operator()(const Clip& clip) const {
        cairo_reset_clip(cairo_);
        if (!clip.rect) return;
        outline(snapped(*clip.rect), 0);
        cairo_clip(cairo_);
    }

private:
    /// On whole pixels, which is sharper and much faster. Slivers keep their true size, and so their weight.
    Rect snapped(Rect rect) const {
        const auto snap = [&](double& start, double& size) {
            if (size * density_ < 1) return;
            const double end = std::round((start + size) * density_) / density_;
            start = std::round(start * density_) / density_;
            size = end - start;
        };
        snap(rect.x, rect.width);
        snap(rect.y, rect.height);
        return rect;
    }

    void use(Color color) const { cairo_set_source_rgba(cairo_, color.red, color.green, color.blue, color.alpha); }

    void outline(const Rect& rect, double radius) const {
        radius = std::min({radius, rect.width / 2, rect.height / 2});
        if (radius < 1) {
            cairo_rectangle(cairo_, rect.x, rect.y, rect.width, rect.height);
            return;
        }
        const Rect in = rect.inset(radius);
        double angle = 0;
        for (const Point corner : {Point{in.right(), in.bottom()}, Point{in.x, in.bottom()}, Point{in.x, in.y},
                                   Point{in.right(), in.y}}) {
            cairo_arc(cairo_, corner.x, corner.y, radius, angle, angle + std::numbers::pi / 2);
            angle += std::numbers::pi / 2;
        }
        cairo_close_path(cairo_);
    }

    void stroke(Color color, double width, bool dashed) const {
        constexpr std::array kDashes{5.0, 4.0};
        use(color);
        cairo_set_line_width(cairo_, width);
        cairo_set_dash(cairo_, kDashes.data(), dashed ? kDashes.size() : 0, 0);
        cairo_stroke(cairo_);
    }

    void fill_textured(const BoxStyle& style) const {
        constexpr int kSide = 10;
        std::array<uint32_t, size_t{kSide} * kSide> tile{};
        const uint32_t mark = ink_on(style.fill).faded(0.22F).pixel();
        for (int y = 0; y < kSide; ++y) {
            for (int x = 0; x < kSide; ++x) {
                const int phase = style.texture == Texture::diagonal ? (x + y) % kSide : x;
                if (phase < 2 && (style.texture != Texture::dots || y < 2)) tile[y * kSide + x] = mark;
            }
        }
        cairo_fill_preserve(cairo_);
        const Surface source = wrap_pixels(tile.data(), kSide, kSide);
        cairo_save(cairo_);
        const double scale = std::max(1.0, std::round(density_)) / density_;
        cairo_scale(cairo_, scale, scale);
        cairo_set_source_surface(cairo_, source.get(), 0, 0);
        cairo_pattern_set_extend(cairo_get_source(cairo_), CAIRO_EXTEND_REPEAT);
        cairo_pattern_set_filter(cairo_get_source(cairo_), CAIRO_FILTER_NEAREST);
        cairo_fill(cairo_);
        cairo_restore(cairo_);
    }

    cairo_t* cairo_;
    double density_;
};

}  // namespace

void paint(const Scene& scene, Bitmap& bitmap, Point origin) {
    const Surface surface = wrap_pixels(bitmap.pixels.data(), bitmap.width, bitmap.height);
    const Context cairo(cairo_create(surface.get()), cairo_destroy);
    cairo_translate(cairo.get(), origin.x, origin.y);
    cairo_scale(cairo.get(), scene.density(), scene.density());
    const Painter painter(cairo.get(), scene.density());
    for (const Shape& shape : scene.shapes()) std::visit(painter, shape);
}

void fill(Bitmap& bitmap, Color color) {
    const Surface surface = wrap_pixels(bitmap.pixels.data(), bitmap.width, bitmap.height);
    const Context cairo(cairo_create(surface.get()), cairo_destroy);
    cairo_set_operator(cairo.get(), CAIRO_OPERATOR_SOURCE);
    cairo_set_source_rgba(cairo.get(), color.red, color.green, color.blue, color.alpha);
    cairo_paint(cairo.get());
}

Bitmap rasterize(const Scene& scene) {
    const auto pixels = [&](double units) { return static_cast<int>(std::lround(units * scene.density())); };
    Bitmap bitmap(pixels(scene.size().width), pixels(scene.size().height), scene.theme().background);
    paint(scene, bitmap);
    return bitmap;
}

}  // namespace ww::viz
