#include "scene/theme.hpp"

#include <algorithm>

namespace ww::viz {

uint32_t Color::pixel() const {
    const auto byte = [](float value) { return static_cast<uint32_t>(std::clamp(value * 255.5F, 0.0F, 255.0F)); };
    return byte(alpha) << 24 | byte(red * alpha) << 16 | byte(green * alpha) << 8 | byte(blue * alpha);
}

Color mix(Color from, Color to, double amount) {
    const auto part = [&](float a, float b) { return a + (b - a) * static_cast<float>(amount); };
    return {part(from.red, to.red), part(from.green, to.green), part(from.blue, to.blue),
            part(from.alpha, to.alpha)};
}

Color ink_on(Color background) {
    const float luma = 0.299F * background.red + 0.587F * background.green + 0.114F * background.blue;
    return rgb(luma > 0.55F ? 0x11161F : 0xFFFFFF);
}

Color Theme::along_ramp(double fraction) const {
    fraction = std::clamp(fraction, 0.0, 1.0);
    return fraction < 0.5 ? mix(ramp[0], ramp[1], 2 * fraction) : mix(ramp[1], ramp[2], 2 * fraction - 1);
}

const Theme& light_theme() {
    static constexpr Theme kTheme{
        .background = rgb(0xFFFFFF),
        .panel = rgb(0xF3F5F8),
        .rule = rgb(0xCBD2DC),
        .ink = rgb(0x151B26),
        .muted = rgb(0x586374),
        .running = rgb(0x1F6FC5),
        .other_path = rgb(0xF3BC4B),
        .barrier = rgb(0xDF9CC4),
        .exited = rgb(0xD3D8E0),
        .emphasis = rgb(0xD1490B),
        .series = {rgb(0x1F6FC5), rgb(0x8CCBF2), rgb(0x00806C), rgb(0xA3DFC1), rgb(0x35398F), rgb(0xBCC1F5)},
        .ramp = {rgb(0xB9E8CF), rgb(0x2B9BC7), rgb(0x1E2A78)}};
    return kTheme;
}

const Theme& dark_theme() {
    static constexpr Theme kTheme{
        .background = rgb(0x10141B),
        .panel = rgb(0x1B222D),
        .rule = rgb(0x3D4858),
        .ink = rgb(0xEEF2F7),
        .muted = rgb(0xA0ACBD),
        .running = rgb(0x3B88DD),
        .other_path = rgb(0xE5AC39),
        .barrier = rgb(0xC97FAC),
        .exited = rgb(0x3A4350),
        .emphasis = rgb(0xFF7F45),
        .series = {rgb(0x3B88DD), rgb(0x9AD3F5), rgb(0x12967F), rgb(0xA3DFC1), rgb(0x5F64CC), rgb(0xC3C7F7)},
        .ramp = {rgb(0xC5EED8), rgb(0x35A3CF), rgb(0x3C47AD)}};
    return kTheme;
}

}  // namespace ww::viz
