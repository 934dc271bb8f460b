#pragma once

#include <array>
#include <cstdint>

namespace ww::viz {

struct Color {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 0;  ///< so that a Color left out is invisible

    bool operator==(const Color&) const = default;
    Color faded(float opacity) const { return {red, green, blue, alpha * opacity}; }
    /// Premultiplied ARGB, as images and bitmaps hold it.
    uint32_t pixel() const;
};

constexpr Color rgb(uint32_t hex) {
    return {static_cast<float>(hex >> 16 & 255) / 255, static_cast<float>(hex >> 8 & 255) / 255,
            static_cast<float>(hex & 255) / 255, 1};
}

Color mix(Color from, Color to, double amount);

/// Black or white, whichever reads better on `background`.
Color ink_on(Color background);

/// Font sizes, in scene units.
struct TypeScale {
    double fine = 18;   ///< the least that the back row can read: footers, and the numbers in small cells
    double label = 20;  ///< axes, legends and remarks
    double mark = 21;   ///< bold names on a crowded axis
    double body = 22;   ///< running text, and notes on the picture
    double heading = 24;
    double callout = 26;  ///< the subtitle, and what must be seen first
    double large = 28;    ///< a compared run's name; a count that stands alone
    double notice = 32;   ///< the heading of an empty panel
    double long_title = 36;
    double numeral = 40;  ///< a headline number
    double title = 48;
    double step = 2;  ///< by which text shrinks until it fits
};

/// Gaps and paddings, in scene units.
struct SpaceScale {
    double hair = 2;
    double thin = 4;
    double tight = 6;
    double snug = 8;
    double near = 10;  ///< from a label to what it names
    double base = 12;
    double loose = 14;
    double wide = 16;
    double part = 20;  ///< between the parts of a view
    double pad = 24;
    double section = 28;
    double column = 48;  ///< between pictures side by side
    double margin = 64;  ///< at the sides of the canvas
};

/// Each colour has one meaning. Cool colours are threads at work, and warm ones time that is lost. The hues are
/// chosen to stay apart for red-green colour blindness, and neighbours in `series` alternate light and dark.
struct Theme {
    Color background;
    Color panel;
    Color rule;
    Color ink;
    Color muted;

    Color running;
    Color other_path;
    Color barrier;
    Color exited;
    Color emphasis;  ///< what the title is about: the tail, the straggler, the chosen thread

    std::array<Color, 6> series;
    std::array<Color, 3> ramp;
    TypeScale type;
    SpaceScale space;
    bool transparent = false;  ///< the background is not painted, and only stands for what will lie behind
    bool is_slide = false;     ///< only what makes the one point is drawn

    Color nth(uint64_t index) const { return series[index % series.size()]; }
    Color along_ramp(double fraction) const;
};

const Theme& light_theme();
const Theme& dark_theme();

}  // namespace ww::viz
