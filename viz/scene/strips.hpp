#pragma once

#include <array>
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
        const Channels amount = Channels{1, color.red, color.green, color.blue} * weight;
        step(left, amount);
        step(right, -amount);
    }
    void end_row();
    Image finish() { return std::move(image_); }

private:
    /// Alpha, red, green and blue, which the compiler works on all at once.
    using Channels [[gnu::vector_size(16)]] = float;

    struct Step {
        Channels change{};
    };

    void step(double x, Channels amount) {
        const double place = std::clamp((x - image_.rect.x) * per_unit_, 0.0, static_cast<double>(image_.columns));
        const auto column = static_cast<int>(place);
        const Channels late = amount * static_cast<float>(place - column);
        steps_[column].change += amount - late;
        steps_[column + 1].change += late;
    }

    Image image_;
    double per_unit_;
    std::vector<Step> steps_;  ///< by column
};

}  // namespace ww::viz
