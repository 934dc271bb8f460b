#include "paint/painter.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "paint/cairo_handles.hpp"

namespace ww::viz {
namespace {

constexpr int kTextureStep = 10;
constexpr int kTextureMark = 2;

/// The same picture with about `density` pixels a unit, since viewers blur an image that they have to enlarge.
Image enlarged(const Image& image, double density) {
    const auto factor = [&](double length, int count) {
        return std::clamp(static_cast<int>(length * density / count), 1, std::max(1, 4096 / count));
    };
    const int across = factor(image.rect.width, image.columns);
    const int down = factor(image.rect.height, image.rows);
    Image large{image.rect, image.columns * across, image.rows * down, {}};
    for (int row = 0; row < large.rows; ++row) {
        for (int column = 0; column < large.columns; ++column)
            large.pixels.push_back(image.pixels[row / down * image.columns + column / across]);
    }
    return large;
}

Surface wrap_pixels(const uint32_t* pixels, int width, int height) {
    // Cairo wants a mutable pointer even for a surface that it only reads.
    auto* bytes = reinterpret_cast<unsigned char*>(const_cast<uint32_t*>(pixels));
    return {cairo_image_surface_create_for_data(bytes, CAIRO_FORMAT_ARGB32, width, height, 4 * width),
            cairo_surface_destroy};
}

class Painter {
public:
    Painter(cairo_t* cairo, const Typesetter& typesetter, double density, bool is_vector)
        : cairo_(cairo), typesetter_(typesetter), density_(density), is_vector_(is_vector) {}

    void paint(const Scene& scene) const {
        cairo_scale(cairo_, density_, density_);
        for (const Shape& shape : scene.shapes()) std::visit(*this, shape);
    }

    void operator()(const Box& box) const {
        const BoxStyle& style = box.style;
        const Rect rect = snapped(box.rect);
        if (style.fill.alpha > 0) {
            outline(rect, style.radius);
            use(style.fill);
            if (style.texture == Texture::none) {
                cairo_fill(cairo_);
            } else {
                is_vector_ ? fill_ruled(rect, style) : fill_textured(style);
            }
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
        typesetter_.show(cairo_, label.text, label.font, {label.bounds.x, label.bounds.center().y});
    }

    void operator()(const Image& image) const {
        if (image.pixels.empty() || image.rect.width <= 0 || image.rect.height <= 0) return;
        is_vector_ ? show(enlarged(image, 1)) : show(image);
    }

    void operator()(const Clip& clip) const {
        cairo_reset_clip(cairo_);
        if (!clip.rect) return;
        outline(snapped(*clip.rect), 0);
        cairo_clip(cairo_);
    }

private:
    void show(const Image& image) const {
        const Rect rect = snapped(image.rect);
        const Surface source = wrap_pixels(image.pixels.data(), image.columns, image.rows);
        cairo_save(cairo_);
        cairo_translate(cairo_, rect.x, rect.y);
        cairo_scale(cairo_, rect.width / image.columns, rect.height / image.rows);
        cairo_set_source_surface(cairo_, source.get(), 0, 0);
        cairo_pattern_set_filter(cairo_get_source(cairo_), CAIRO_FILTER_NEAREST);
        cairo_paint(cairo_);
        cairo_restore(cairo_);
    }

    /// On whole pixels, which is sharper and much faster. Slivers keep their true size, and so their weight.
    Rect snapped(Rect rect) const {
        const auto snap = [&](double& start, double& size) {
            if (size * density_ < 1) return;
            // An edge half way between two pixels goes the same way whatever its last bits are.
            constexpr double kTieBreak = 1e-4;
            const double end = std::round((start + size) * density_ + kTieBreak) / density_;
            start = std::round(start * density_ + kTieBreak) / density_;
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
        cairo_set_dash(cairo_, kDashes.data(), dashed ? static_cast<int>(kDashes.size()) : 0, 0);
        cairo_stroke(cairo_);
    }

    static Color mark_on(const BoxStyle& style) { return ink_on(style.fill).faded(0.22F); }

    /// A texture as lines, which stay sharp. Stripes are the dashes of one broad line.
    void fill_ruled(const Rect& rect, const BoxStyle& style) const {
        constexpr std::array<double, 2> kDashes{kTextureMark, kTextureStep - kTextureMark};
        const auto on_step = [](double place) { return std::floor(place / kTextureStep) * kTextureStep; };
        cairo_fill_preserve(cairo_);
        cairo_save(cairo_);
        cairo_clip(cairo_);
        const bool is_diagonal = style.texture == Texture::diagonal;
        const bool is_dotted = style.texture == Texture::dots;
        if (is_diagonal) {
            const cairo_matrix_t slant{1, 0, -1, 1, 0, 0};
            cairo_transform(cairo_, &slant);
        }
        const int rows = is_dotted ? static_cast<int>(rect.height / kTextureStep) + 2 : 1;
        for (int row = 0; row < rows; ++row) {
            const double y = is_dotted ? on_step(rect.y) + row * kTextureStep + 1 : rect.center().y;
            cairo_move_to(cairo_, on_step(rect.x + (is_diagonal ? rect.y : 0)), y);
            cairo_line_to(cairo_, rect.right() + (is_diagonal ? rect.bottom() : 0), y);
        }
        use(mark_on(style));
        cairo_set_line_width(cairo_, is_dotted ? kTextureMark : rect.height);
        cairo_set_dash(cairo_, kDashes.data(), kDashes.size(), 0);
        cairo_stroke(cairo_);
        cairo_restore(cairo_);
    }

    /// The same from a tile of pixels, which is much faster.
    void fill_textured(const BoxStyle& style) const {
        std::array<uint32_t, size_t{kTextureStep} * kTextureStep> tile{};
        const uint32_t mark = mark_on(style).pixel();
        for (int y = 0; y < kTextureStep; ++y) {
            for (int x = 0; x < kTextureStep; ++x) {
                const int phase = style.texture == Texture::diagonal ? (x + y) % kTextureStep : x;
                if (phase < kTextureMark && (style.texture != Texture::dots || y < kTextureMark))
                    tile[y * kTextureStep + x] = mark;
            }
        }
        cairo_fill_preserve(cairo_);
        const Surface source = wrap_pixels(tile.data(), kTextureStep, kTextureStep);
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
    const Typesetter& typesetter_;
    double density_;
    bool is_vector_;
};

}  // namespace

void paint(const Scene& scene, const Typesetter& typesetter, Bitmap& bitmap, Point origin) {
    const Surface surface = wrap_pixels(bitmap.pixels.data(), bitmap.width, bitmap.height);
    const Context cairo(cairo_create(surface.get()), cairo_destroy);
    cairo_translate(cairo.get(), origin.x, origin.y);
    Painter(cairo.get(), typesetter, scene.density(), false).paint(scene);
}

void paint_vectors(const Scene& scene, const Typesetter& typesetter, cairo_t* cairo) {
    if (const Color color = scene.theme().background; !scene.theme().transparent) {
        cairo_set_source_rgb(cairo, color.red, color.green, color.blue);
        cairo_paint(cairo);
    }
    Painter(cairo, typesetter, scene.density(), true).paint(scene);
}

void fill(Bitmap& bitmap, Color color) {
    const Surface surface = wrap_pixels(bitmap.pixels.data(), bitmap.width, bitmap.height);
    const Context cairo(cairo_create(surface.get()), cairo_destroy);
    cairo_set_operator(cairo.get(), CAIRO_OPERATOR_SOURCE);
    cairo_set_source_rgba(cairo.get(), color.red, color.green, color.blue, color.alpha);
    cairo_paint(cairo.get());
}

Bitmap rasterize(const Scene& scene, const Typesetter& typesetter) {
    Bitmap bitmap(static_cast<int>(scene.pixels().width), static_cast<int>(scene.pixels().height),
                  scene.theme().transparent ? Color{} : scene.theme().background);
    paint(scene, typesetter, bitmap);
    return bitmap;
}

}  // namespace ww::viz
