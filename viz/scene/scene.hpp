#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "scene/geometry.hpp"
#include "scene/text.hpp"
#include "scene/theme.hpp"

namespace ww::viz {

/// A pattern over a fill, so that meaning does not rest on colour alone.
enum class Texture { none, diagonal, vertical, dots };

struct BoxStyle {
    Color fill;
    Color stroke;
    double stroke_width = 1.5;
    double radius = 0;
    Texture texture = Texture::none;
    bool dashed = false;
};

struct Box {
    Rect rect;
    BoxStyle style;
};

struct Line {
    std::vector<Point> points;
    Color color;
    double width = 1.5;
    bool dashed = false;
    bool arrow = false;  ///< at the last point
};

/// A filled polygon.
struct Area {
    std::vector<Point> points;
    Color color;
};

struct Label {
    Rect bounds;
    std::string text;
    Font font;
    Color color;
};

struct Image {
    Rect rect;
    int columns = 0;
    int rows = 0;
    std::vector<uint32_t> pixels;  ///< as Color::pixel(), row by row
};

/// Confines what follows to a rectangle; with none, lifts that.
struct Clip {
    std::optional<Rect> rect;
};

using Shape = std::variant<Box, Line, Area, Label, Image, Clip>;

/// What lies under the pointer.
struct Pick {
    std::string tooltip;
    std::optional<uint64_t> block;  ///< linear index in the grid
    std::optional<uint32_t> warp;
    std::optional<uint32_t> thread;
    std::optional<uint16_t> sm;  ///< when it is the SM itself that is pointed at
    std::string_view view;       ///< that a click turns to; empty to stay
    std::optional<uint32_t> step;
    std::optional<uint32_t> phase;
    std::optional<uint64_t> cell;
    std::optional<size_t> launch;  ///< of the capture, that a click opens
};

struct HitRegion {
    Rect rect;
    std::function<std::optional<Pick>(Point)> pick;
};

/// An area that can be panned and zoomed.
struct Viewport {
    Rect rect;
    double most_zoom_x = 1;
    double most_zoom_y = 1;
    /// While rows are being magnified, x follows by this power of their zoom.
    double x_follows = 1;
    double length = 0;              ///< of the time that its width shows; 0 if that is no time axis
    double ghz = 0;                 ///< if `length` is in cycles; 0 for nanoseconds
    std::optional<Rect> selection;  ///< where that lies, in fractions of all there is to pan over
};

struct LegendEntry {
    BoxStyle swatch;  ///< left out for a remark
    std::string text;
};

/// A line of source that a picture speaks of, and the colour that it has there.
struct Citation {
    uint32_t file = 0;
    uint32_t line = 0;
    Color color;
};

enum class Align { left, center, right };

struct TextStyle {
    Font font;
    Color color;
    Align align = Align::left;
};

/// A figure as a list of shapes, painted in order.
class Scene {
public:
    /// `density` is the output's pixels per unit, which decides how fine images are made. `metrics` must
    /// outlive the scene.
    Scene(Size size, const Theme& theme, const TextMetrics& metrics, double density = 1)
        : size_(size), theme_(theme), metrics_(&metrics), density_(density) {}

    Size size() const { return size_; }
    /// The size of the output.
    Size pixels() const { return {std::round(size_.width * density_), std::round(size_.height * density_)}; }
    const Theme& theme() const { return theme_; }
    const TypeScale& type() const { return theme_.type; }
    const SpaceScale& space() const { return theme_.space; }
    const TextMetrics& metrics() const { return *metrics_; }
    double density() const { return density_; }
    const std::vector<Shape>& shapes() const { return shapes_; }
    const std::vector<Viewport>& viewports() const { return viewports_; }

    double text_width(const std::string& text, Font font) const { return metrics_->width(text, font); }
    /// Where text() would put it.
    Rect text_bounds(Point anchor, const std::string& text, const TextStyle& style) const;

    void add(Shape shape) { shapes_.push_back(std::move(shape)); }
    void box(const Rect& rect, const BoxStyle& style) { add(Box{rect, style}); }
    void line(Point from, Point to, Color color, double width = 1.5) { add(Line{{from, to}, color, width}); }
    /// One line of text, whose middle is at the height of `anchor`. Returns where it went.
    Rect text(Point anchor, const std::string& text, const TextStyle& style);
    /// One line in the middle of `room`'s height, cut short if it is too wide.
    Rect text_in(const Rect& room, const std::string& text, const TextStyle& style);
    /// One line in `room` if all of it fits there; says whether it did.
    bool text_if_fits(const Rect& room, const std::string& text, const TextStyle& style);
    /// One line on a plate of the background's colour, which is `margin` wider on each side, if that fits in
    /// `room`.
    void text_on_plate(const Rect& room, Point at, const std::string& text, const TextStyle& style, Size margin);
    /// Wrapped text, taken off the top of `room`.
    void paragraph(Rect& room, const std::string& text, const TextStyle& style, size_t most_lines);

    /// For a listing beside the picture. A line keeps its first colour, and the first lines matter most.
    void cite(const auto& source_line, Color color) {
        citations_.push_back({source_line.file, source_line.line, color});
    }
    std::vector<Citation> take_citations() { return std::exchange(citations_, {}); }

    /// While this is set, legends add their entries to it instead of being drawn, so that narrow panels can share
    /// one.
    std::optional<std::vector<LegendEntry>>& pooled_legend() { return pooled_legend_; }

    /// The regions' functions may refer to the data that was drawn, which must then outlive the scene.
    void on_pointer(const Rect& rect, std::function<std::optional<Pick>(Point)> pick) {
        hits_.push_back({rect, std::move(pick)});
    }
    void add_viewport(const Viewport& viewport) { viewports_.push_back(viewport); }
    /// The answer of the topmost region that has one.
    std::optional<Pick> pick(Point point) const;

private:
    Size size_;
    Theme theme_;
    const TextMetrics* metrics_;
    double density_;
    std::vector<Shape> shapes_;
    std::vector<HitRegion> hits_;
    std::vector<Viewport> viewports_;
    std::vector<Citation> citations_;
    std::optional<std::vector<LegendEntry>> pooled_legend_;
};

}  // namespace ww::viz
