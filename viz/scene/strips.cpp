#include "scene/strips.hpp"

#include <bit>
#include <cmath>

namespace ww::viz {

StripImage::StripImage(const Rect& rect, double density)
    : image_{.rect = rect, .columns = std::max(1, static_cast<int>(std::lround(rect.width * density)))},
      per_unit_(image_.columns / rect.width),
      steps_(static_cast<size_t>(image_.columns) + 2) {}

void StripImage::end_row() {
    using Words [[gnu::vector_size(16)]] = int32_t;
    const size_t start = image_.pixels.size();
    const auto columns = static_cast<size_t>(image_.columns);
    image_.pixels.resize(start + columns);
    uint32_t* const pixels = &image_.pixels[start];
    const Step* const steps = steps_.data();
    Channels level{};
    for (size_t column = 0; column < columns; ++column) {
        level += steps[column].change;
        const Channels lit = (level > 0 ? level : 0) / std::max(level[3], 1.0F);
        const Words bytes = __builtin_convertvector((lit < 1 ? lit : 1) * 255.5F, Words);
        const auto pairs = std::bit_cast<std::array<uint64_t, 2>>(bytes);
        const uint64_t all = pairs[0] | pairs[1] << 16;
        pixels[column] = static_cast<uint32_t>(all | all >> 24);
    }
    std::ranges::fill(steps_, Step{});
    ++image_.rows;
}

void StripImage::end_row(const std::array<Color, 3>& colors, std::optional<Color> sparse) {
    constexpr float kAny = 1e-3F;  // less is what rounding has left
    const float half = sparse ? 0.5F - kAny : kAny;
    const uint32_t third = colors[2].pixel();
    const std::array inks{
        0U, sparse.value_or(Color{}).pixel(), colors[0].pixel(), colors[1].pixel(), third, third, third, third};
    const size_t start = image_.pixels.size();
    const auto columns = static_cast<size_t>(image_.columns);
    image_.pixels.resize(start + columns);
    uint32_t* const pixels = &image_.pixels[start];
    const Step* const steps = steps_.data();
    Channels level{};
    // With no branch, since neighbouring pixels are often unalike.
    for (size_t column = 0; column < columns; ++column) {
        level += steps[column].change;
        const auto bit = [](bool holds) { return static_cast<size_t>(holds); };
        const size_t full = bit(level[3] > half);
        pixels[column] =
            inks[bit(level[3] > kAny) + full + (full & bit(level[1] > level[0])) + 4 * bit(level[2] > kAny)];
    }
    std::ranges::fill(steps_, Step{});
    ++image_.rows;
}

}  // namespace ww::viz
