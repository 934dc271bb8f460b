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
        const std::array<float, 4> amount{weight, color.red * weight, color.green * weight, color.blue * weight};
        step(left, amount, 1);
        step(right, amount, -1);
    }
    void end_row();
    Image finish() { return std::move(image_); }

private:
    void step(double x, const std::array<float, 4>& amount, float sign) {
        const double place = std::clamp((x - image_.rect.x) * per_unit_, 0.0, static_cast<double>(image_.columns));
        const auto column = static_cast<size_t>(place);
        const auto late = static_cast<float>(place - static_cast<double>(column));
        for (size_t channel = 0; channel < 4; ++channel) {
            steps_[column][channel] += sign * (1 - late) * amount[channel];
            steps_[column + 1][channel] += sign * late * amount[channel];
        }
    }

    Image image_;
    double per_unit_;
    std::vector<std::array<float, 4>> steps_;  ///< the change in alpha, red, green and blue at each column
};

}  // namespace ww::viz
