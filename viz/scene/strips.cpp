#include "scene/strips.hpp"

#include <cmath>

namespace ww::viz {

StripImage::StripImage(const Rect& rect, double density)
    : image_{.rect = rect, .columns = std::max(1, static_cast<int>(std::lround(rect.width * density)))},
      per_unit_(image_.columns / rect.width),
      steps_(static_cast<size_t>(image_.columns) + 2) {}

void StripImage::end_row() {
    std::array<float, 4> level{};
    for (size_t column = 0; column + 2 < steps_.size(); ++column) {
        uint32_t pixel = 0;
        for (size_t channel = 0; channel < 4; ++channel) {
            level[channel] += steps_[column][channel];
            pixel = pixel << 8 | static_cast<uint32_t>(std::clamp(level[channel] * 255.5F, 0.0F, 255.0F));
        }
        image_.pixels.push_back(pixel);
    }
    std::ranges::fill(steps_, std::array<float, 4>{});
    ++image_.rows;
}

}  // namespace ww::viz
