#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/geometry.hpp"

using cairo_t = struct _cairo;  // NOLINT(bugprone-reserved-identifier): Cairo's own name

// Text is always plain text, never markup. For one thread only.
namespace ww::viz {

inline constexpr double kSmallestText = 18;

enum class Face { text, bold, code };

struct Font {
    double size = 20;
    Face face = Face::text;

    double line_height() const { return size * 1.25; }
    /// From the middle of a line to its baseline.
    double half_capital_height() const { return size * 0.365; }
};

/// The width of one line, the same at every output scale.
double text_width(const std::string& text, Font font);

/// `text`, cut short with an ellipsis if it is wider than `width`.
std::string fit_text(const std::string& text, Font font, double width);

/// `text` broken into at most `most_lines` lines no wider than `width`.
std::vector<std::string> wrap_text(const std::string& text, Font font, double width, size_t most_lines);

/// Draws one line in the current colour, centred on the height `left_middle.y`.
void show_text(cairo_t* cairo, const std::string& text, Font font, Point left_middle);

/// The package to install if no font has some character of `text`; otherwise empty.
std::string font_needed_for(const std::string& text);

struct FontFile {
    std::string path;
    int index = 0;  ///< in a collection
};

/// For whoever draws text without Pango. Nothing if there is no such TrueType or OpenType file.
std::optional<FontFile> font_file(Face face);
std::optional<FontFile> chinese_font_file();

/// Those of our fonts that are not installed, and a note if none has Chinese characters.
std::vector<std::string> missing_fonts();

}  // namespace ww::viz
