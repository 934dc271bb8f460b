#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/text.hpp"

// Which fonts we draw with, and where they are installed.
namespace ww::viz {

inline constexpr const char* kTextFamily = "Inter";
inline constexpr const char* kCodeFamily = "JetBrains Mono";
/// With the forms of the reader's region.
std::string chinese_family();

/// Adds the bundled fonts, if there are any, to the system's. Only the first call does anything.
void load_fonts();

struct FontPackage {
    std::string family;
    std::string package;
};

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
