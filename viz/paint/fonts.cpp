#include "paint/fonts.hpp"

#include <fmt/core.h>

#include <fontconfig/fontconfig.h>
#include <glib.h>

#include <memory>
#include <utility>

#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"

namespace ww::viz {
namespace {

std::optional<FontFile> best_match(const std::string& query) {
    load_fonts();
    FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>(query.c_str()));
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result = FcResultNoMatch;
    FcPattern* match = FcFontMatch(nullptr, pattern, &result);
    FcPatternDestroy(pattern);
    if (match == nullptr) return std::nullopt;
    FcChar8* path = nullptr;
    FontFile file;
    if (FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch)
        file.path = reinterpret_cast<const char*>(path);
    FcPatternGetInteger(match, FC_INDEX, 0, &file.index);
    file.index &= 0xFFFF;  // the upper half numbers a variable font's instances
    FcPatternDestroy(match);
    const std::string name = lower_case(file.path);
    if (!name.ends_with(".ttf") && !name.ends_with(".otf") && !name.ends_with(".ttc")) return std::nullopt;
    return file;
}

bool has_font(const std::string& query) {
    load_fonts();
    FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>(query.c_str()));
    FcFontSet* fonts = FcFontList(nullptr, pattern, nullptr);
    const bool found = fonts != nullptr && fonts->nfont > 0;
    if (fonts != nullptr) FcFontSetDestroy(fonts);
    FcPatternDestroy(pattern);
    return found;
}

}  // namespace

/// A server may have no Fontconfig files at all.
void load_fonts() {
    static bool loaded = false;
    const auto folder = std::exchange(loaded, true) ? std::nullopt : bundled_fonts();
    if (!folder) return;
    const auto bytes = [](const char* text) { return reinterpret_cast<const FcChar8*>(text); };
    const std::unique_ptr<char, void (*)(void*)> rules(
        g_markup_printf_escaped("<fontconfig><cachedir>%s/fonts</cachedir></fontconfig>",
                                cache_directory().c_str()),
        g_free);
    FcConfig* config = FcConfigCreate();
    FcConfigParseAndLoadFromMemory(config, bytes(rules.get()), FcFalse);
    FcConfigParseAndLoad(config, nullptr, FcFalse);
    FcConfigAppFontAddDir(config, bytes(folder->c_str()));
    FcConfigSetCurrent(config);
    FcConfigDestroy(config);
}

std::optional<FontFile> font_file(Face face) {
    if (face == Face::code) return best_match(fmt::format("{},monospace", kCodeFamily));
    return best_match(fmt::format("{},sans-serif{}", kTextFamily, face == Face::bold ? ":semibold" : ""));
}

std::string chinese_family() { return readers_language().is_traditional ? "Noto Sans CJK TC" : "Noto Sans CJK SC"; }

std::optional<FontFile> chinese_font_file() { return best_match(fmt::format("{}:lang=zh-cn", chinese_family())); }

std::vector<std::string> missing_fonts() {
    std::vector<std::string> missing;
    if (!has_font(kTextFamily)) missing.emplace_back("fonts-inter");
    if (!has_font(kCodeFamily)) missing.emplace_back("fonts-jetbrains-mono");
    if (!has_font(":lang=zh-cn")) missing.emplace_back("fonts-noto-cjk");
    return missing;
}

}  // namespace ww::viz
