#include "scene/strips.hpp"

#include <cmath>

namespace ww::viz {

StripImage::StripImage(const Rect& rect, double density)
    : image_{.rect = rect, .columns = std::max(1, static_cast<int>(std::lround(rect.width * density)))},
      per_unit_(image_.columns / rect.width),
      steps_(static_cast<size_t>(image_.columns) + 2) {}

void StripImage::end_row() {
    using Bytes [[gnu::vector_size(16)]] = int32_t;
    const size_t start = image_.pixels.size();
    image_.pixels.resize(start + image_.columns);
    Channels level{};
    for (int column = 0; column < image_.columns; ++column) {
        level += steps_[column].change;
        Bytes bytes = __builtin_convertvector(level * 255.5F, Bytes);
        bytes = bytes < 0 ? 0 : (bytes > 255 ? 255 : bytes);
        image_.pixels[start + column] = static_cast<uint32_t>(bytes[0]) << 24 |
                                        static_cast<uint32_t>(bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
    }
    std::ranges::fill(steps_, Step{});
    ++image_.rows;
}

}  // namespace ww::viz
