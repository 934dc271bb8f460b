#pragma once

#include <array>
#include <functional>
#include <vector>

#include "scene/scene.hpp"

namespace ww::viz {

/// Makes an image, a row at a time, out of bars too many or too thin to draw. A pixel gets the mean of what covers
/// it, so thin bars neither vanish nor look thicker than they are.
class StripImage {
public:
    StripImage(const Rect& rect, double density);

    /// Adds a bar to the current row, between two scene x coordinates.
    void add(double left, double right, Color color, float weight = 1) {
        add_all(std::array{Span{left, right}}, color, weight, std::identity{});
    }
    /// The same for many of one colour. `span_of` gives each one's coordinates.
    void add_all(const auto& bars, Color color, float weight, auto span_of) {
        const Channels amount = Channels{color.blue, color.green, color.red, 1} * weight;
        const Channels each_part = amount / kParts;
        const double origin = image_.rect.x;
        const double scale = per_unit_ * kParts;
        const int64_t last = int64_t{image_.columns} * kParts;
        Step* const steps = steps_.data();
        // With whole numbers from here on, one bar need not wait for another.
        const auto step = [&](double x, Channels whole, Channels part) {
            const int64_t place = std::min(static_cast<int64_t>(std::clamp((x - origin) * scale, 0.0, 1e18)), last);
            const Channels late = part * static_cast<float>(place & (kParts - 1));
            steps[place >> kPartBits].change += whole - late;
            steps[(place >> kPartBits) + 1].change += late;
        };
        for (const auto& bar : bars) {
            const Span span = span_of(bar);
            step(span.from, amount, each_part);
            step(span.to, -amount, -each_part);
        }
    }
    void end_row();
    /// Ends a row that may have no blend in it. Its bars were added as kInks, which stand for `colors`. A pixel
    /// gets the third if there is any of that, any `sparse` if it is less than half covered, and otherwise the
    /// commoner.
    void end_row(const std::array<Color, 3>& colors, std::optional<Color> sparse);
    static constexpr std::array<Color, 3> kInks{rgb(0x0000FF), rgb(0x00FF00), rgb(0xFF0000)};
    Image finish() { return std::move(image_); }

private:
    /// In the order of a pixel's bytes, which the compiler works on all at once.
    using Channels [[gnu::vector_size(16)]] = float;

    struct Step {
        Channels change{};
    };

    static constexpr int kPartBits = 16;
    static constexpr int kParts = 1 << kPartBits;  ///< of a pixel

    Image image_;
    double per_unit_;
    std::vector<Step> steps_;  ///< by column
};

}  // namespace ww::viz
