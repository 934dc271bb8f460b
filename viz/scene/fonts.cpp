#include "scene/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "base/locations.hpp"
#include "base/text.hpp"

namespace ww::viz {
namespace {

constexpr const char* kTextFamily = "Inter";
constexpr const char* kCodeFamily = "JetBrains Mono";

template <class T>
using Owned = std::unique_ptr<T, void (*)(void*)>;

/// Adds the bundled fonts, if there are any, to the system's. A server may have no Fontconfig files at all.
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

PangoContext* context() {
    // Without hinting, text measures the same at every scale, so one layout serves every output.
    static PangoContext* const shared = [] {
        load_fonts();
        PangoContext* made = pango_font_map_create_context(pango_cairo_font_map_get_default());
        cairo_font_options_t* options = cairo_font_options_create();
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
        cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
        pango_cairo_context_set_font_options(made, options);
        cairo_font_options_destroy(options);
        pango_context_set_round_glyph_positions(made, FALSE);
        pango_context_set_language(made, pango_language_from_string("en"));  // and not the user's locale
        return made;
    }();
    return shared;
}

/// Chinese, Japanese and Korean draw the characters that they share differently. Null for other text.
const char* east_asian_language(const std::string& valid_text) {
    const char* language = nullptr;
    for (const char* letter = valid_text.c_str(); *letter != '\0'; letter = g_utf8_next_char(letter)) {
        const GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(letter));
        if (script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA) return "ja";
        if (script == G_UNICODE_SCRIPT_HANGUL) return "ko";
        if (script == G_UNICODE_SCRIPT_HAN) language = "zh-cn";
    }
    return language;
}

Owned<PangoLayout> make_layout(const std::string& text, Font font) {
    Owned<PangoLayout> layout(pango_layout_new(context()), g_object_unref);
    PangoFontDescription* description = pango_font_description_new();
    const std::string plain = replace_all(printable(text), "\t", " ");
    const char* language = east_asian_language(plain);
    std::string families = font.face == Face::code ? kCodeFamily : kTextFamily;
    if (language != nullptr)
        families += language[0] == 'j' ? ",Noto Sans CJK JP"
                                       : (language[0] == 'k' ? ",Noto Sans CJK KR" : ",Noto Sans CJK SC");
    families += font.face == Face::code ? ",monospace" : ",sans-serif";
    pango_font_description_set_family(description, families.c_str());
    pango_font_description_set_weight(description,
                                      font.face == Face::bold ? PANGO_WEIGHT_SEMIBOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(description, font.size * PANGO_SCALE);
    pango_layout_set_font_description(layout.get(), description);
    pango_font_description_free(description);
    PangoAttrList* attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0,calt=0"));
    if (language != nullptr)
        pango_attr_list_insert(attributes, pango_attr_language_new(pango_language_from_string(language)));
    pango_layout_set_attributes(layout.get(), attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_single_paragraph_mode(layout.get(), TRUE);
    pango_layout_set_text(layout.get(), plain.c_str(), -1);
    return layout;
}

/// Valid until the next call.
PangoLayout* cached_layout(const std::string& text, Font font) {
    static std::map<std::tuple<double, Face, std::string>, Owned<PangoLayout>> cache;
    if (cache.size() > 20'000) cache.clear();
    const std::tuple key{font.size, font.face, text};
    auto found = cache.find(key);
    if (found == cache.end()) found = cache.emplace(key, make_layout(text, font)).first;
    return found->second.get();
}

std::vector<std::string> break_lines(const std::string& text, Font font, double width, PangoWrapMode mode) {
    constexpr size_t kMostBytes = 2000;  // more than any figure has room for
    const Owned<PangoLayout> layout = make_layout(text.substr(0, kMostBytes), font);
    pango_layout_set_single_paragraph_mode(layout.get(), FALSE);
    pango_layout_set_wrap(layout.get(), mode);
    pango_layout_set_width(layout.get(), pango_units_from_double(std::max(width, 1.0)));
    const std::string_view shaped = pango_layout_get_text(layout.get());
    std::vector<std::string> lines;
    for (int i = 0; i < pango_layout_get_line_count(layout.get()); ++i) {
        const PangoLayoutLine* line = pango_layout_get_line_readonly(layout.get(), i);
        lines.emplace_back(
            trim(shaped.substr(static_cast<size_t>(line->start_index), static_cast<size_t>(line->length))));
    }
    return lines;
}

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

double text_width(const std::string& text, Font font) {
    int width = 0;
    pango_layout_get_size(cached_layout(text, font), &width, nullptr);
    return pango_units_to_double(width);
}

std::string fit_text(const std::string& text, Font font, double width) {
    if (text.size() < 2000 && text_width(text, font) <= width + 0.01) return text;
    if (width < 3 * font.size) return "";
    return break_lines(text, font, width - font.size, PANGO_WRAP_CHAR).front() + "…";
}

std::vector<std::string> wrap_text(const std::string& text, Font font, double width, size_t most_lines) {
    if (text.size() < 2000 && text.find('\n') == std::string::npos && text_width(text, font) <= width)
        return {text};
    std::vector<std::string> lines = break_lines(text, font, width, PANGO_WRAP_WORD_CHAR);
    if (lines.size() > most_lines) {
        lines[most_lines - 1] = fit_text(lines[most_lines - 1] + " " + lines[most_lines] + " …", font, width);
        lines.resize(most_lines);
    }
    return lines;
}

void show_text(cairo_t* cairo, const std::string& text, Font font, Point left_middle) {
    cairo_move_to(cairo, left_middle.x, left_middle.y + font.half_capital_height());
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(cached_layout(text, font), 0));
    cairo_new_path(cairo);
}

std::string font_needed_for(const std::string& text) {
    if (pango_layout_get_unknown_glyphs_count(cached_layout(text, {})) == 0) return "";
    return east_asian_language(printable(text)) != nullptr ? "Noto Sans CJK (the package fonts-noto-cjk)"
                                                           : "Noto Sans (the package fonts-noto)";
}

std::optional<FontFile> font_file(Face face) {
    if (face == Face::code) return best_match(std::string(kCodeFamily) + ",monospace");
    return best_match(std::string(kTextFamily) + (face == Face::bold ? ",sans-serif:semibold" : ",sans-serif"));
}

std::optional<FontFile> chinese_font_file() { return best_match("Noto Sans CJK SC:lang=zh-cn"); }

std::vector<std::string> missing_fonts() {
    std::vector<std::string> missing;
    if (!has_font(kTextFamily)) missing.emplace_back("fonts-inter");
    if (!has_font(kCodeFamily)) missing.emplace_back("fonts-jetbrains-mono");
    if (!has_font(":lang=zh-cn")) missing.emplace_back("fonts-noto-cjk");
    return missing;
}

}  // namespace ww::viz
