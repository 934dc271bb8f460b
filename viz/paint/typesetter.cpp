#include "paint/typesetter.hpp"

#include <pango/pangocairo.h>

#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "base/catalogue.hpp"
#include "base/text.hpp"

namespace ww::viz {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(void*)>;

/// Without hinting, text measures the same at every scale, so one layout serves every output.
Owned<PangoContext> make_context() {
    load_fonts();
    Owned<PangoContext> made(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(made.get(), options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(made.get(), FALSE);
    pango_context_set_language(made.get(), pango_language_from_string("en"));  // and not the user's locale
    return made;
}

/// Chinese, Japanese and Korean draw the characters that they share differently. Null for other text.
const char* east_asian_language(const std::string& valid_text) {
    const char* language = nullptr;
    for (const char* letter = valid_text.c_str(); *letter != '\0'; letter = g_utf8_next_char(letter)) {
        const GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(letter));
        if (script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA) return "ja";
        if (script == G_UNICODE_SCRIPT_HANGUL) return "ko";
        const bool is_full_width =
            g_unichar_iswide(g_utf8_get_char(letter)) != 0 && g_unichar_ispunct(g_utf8_get_char(letter)) != 0;
        if (script == G_UNICODE_SCRIPT_HAN || is_full_width)
            language = readers_language().is_traditional ? "zh-tw" : "zh-cn";
    }
    return language;
}

Owned<PangoLayout> make_layout(PangoContext* context, const std::string& text, Font font) {
    Owned<PangoLayout> layout(pango_layout_new(context), g_object_unref);
    PangoFontDescription* description = pango_font_description_new();
    const std::string plain = replace_all(printable(text), "\t", " ");
    const char* language = east_asian_language(plain);
    std::string families = font.face == Face::code ? kCodeFamily : kTextFamily;
    if (language != nullptr)
        families.append(",").append(
            language[0] == 'j' ? "Noto Sans CJK JP" : (language[0] == 'k' ? "Noto Sans CJK KR" : chinese_family()));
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

/// "68.7 µs", "3 个" and "-x" stay on one line.
void keep_numbers_whole(PangoLayout* layout) {
    const std::string_view text = pango_layout_get_text(layout);
    PangoAttrList* attributes = pango_attr_list_copy(pango_layout_get_attributes(layout));
    const auto keep = [&](size_t first, size_t end) {
        PangoAttribute* whole = pango_attr_allow_breaks_new(FALSE);
        whole->start_index = static_cast<guint>(first);
        whole->end_index = static_cast<guint>(end);
        pango_attr_list_insert(attributes, whole);
    };
    for (size_t space = text.find(' ', 1); space != std::string_view::npos; space = text.find(' ', space + 1)) {
        const std::string_view rest = text.substr(space + 1);
        if (const size_t name = rest.find_first_not_of('-');
            name > 0 && name < rest.size() && g_ascii_isalnum(rest[name]))
            keep(space + 1, space + 2 + name);
        for (const std::string_view unit : {"ns", "µs", "ms", "KiB", "MiB", "GiB", "个", "個", "行", "倍", "次"}) {
            if (g_ascii_isdigit(text[space - 1]) && rest.starts_with(unit))
                keep(space - 1, space + 1 + unit.size());
        }
    }
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
}

/// Cairo 1.16 loses some of Noto CJK's glyphs, such as 如, when it embeds the font. The text itself is still there
/// to search and copy, but too faint to see.
void show_as_outlines(cairo_t* cairo, PangoLayoutLine* line) {
    Point start;
    cairo_get_current_point(cairo, &start.x, &start.y);
    pango_cairo_layout_line_path(cairo, line);
    cairo_fill(cairo);
    cairo_save(cairo);
    cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.01);
    cairo_move_to(cairo, start.x, start.y);
    pango_cairo_show_layout_line(cairo, line);
    cairo_restore(cairo);
    cairo_new_path(cairo);
}

}  // namespace

class Typesetter::Layouts {
public:
    Owned<PangoLayout> fresh(const std::string& text, Font font) const {
        return make_layout(context_.get(), text, font);
    }

    /// Valid until the next call.
    PangoLayout* kept(const std::string& text, Font font) {
        constexpr size_t kMostKept = 20'000;  // as many as a frame has shapes
        if (std::exchange(language_, &readers_language()) != &readers_language() || kept_.size() > kMostKept)
            kept_.clear();
        const std::tuple key{font.size, font.face, text};
        auto found = kept_.find(key);
        if (found == kept_.end()) found = kept_.emplace(key, fresh(text, font)).first;
        return found->second.get();
    }

private:
    Owned<PangoContext> context_ = make_context();
    std::map<std::tuple<double, Face, std::string>, Owned<PangoLayout>> kept_;
    const Language* language_ = nullptr;
};

Typesetter::Typesetter() : layouts_(std::make_unique<Layouts>()) {}
Typesetter::~Typesetter() = default;

std::vector<std::string> Typesetter::break_lines(const std::string& text, Font font, double room,
                                                 Breaks breaks) const {
    const Owned<PangoLayout> layout = layouts_->fresh(text, font);
    pango_layout_set_single_paragraph_mode(layout.get(), FALSE);
    if (breaks == Breaks::between_words) keep_numbers_whole(layout.get());
    pango_layout_set_wrap(layout.get(), breaks == Breaks::anywhere ? PANGO_WRAP_CHAR : PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout.get(), pango_units_from_double(std::max(room, 1.0)));
    const std::string_view shaped = pango_layout_get_text(layout.get());
    std::vector<std::string> lines;
    for (int i = 0; i < pango_layout_get_line_count(layout.get()); ++i) {
        const PangoLayoutLine* line = pango_layout_get_line_readonly(layout.get(), i);
        lines.emplace_back(
            trim(shaped.substr(static_cast<size_t>(line->start_index), static_cast<size_t>(line->length))));
    }
    return lines;
}

double Typesetter::width(const std::string& text, Font font) const {
    int width = 0;
    pango_layout_get_size(layouts_->kept(text, font), &width, nullptr);
    return pango_units_to_double(width);
}

void Typesetter::show(cairo_t* cairo, const std::string& text, Font font, Point left_middle) const {
    cairo_move_to(cairo, left_middle.x, left_middle.y + font.half_capital_height());
    PangoLayoutLine* line = pango_layout_get_line_readonly(layouts_->kept(text, font), 0);
    const bool is_pdf = cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_PDF;
    if (is_pdf && east_asian_language(printable(text)) != nullptr) return show_as_outlines(cairo, line);
    pango_cairo_show_layout_line(cairo, line);
    cairo_new_path(cairo);
}

std::optional<FontPackage> Typesetter::font_needed_for(const std::string& text, Font font) const {
    if (pango_layout_get_unknown_glyphs_count(layouts_->kept(text, font)) == 0) return std::nullopt;
    return east_asian_language(printable(text)) != nullptr ? FontPackage{"Noto Sans CJK", "fonts-noto-cjk"}
                                                           : FontPackage{"Noto Sans", "fonts-noto"};
}

}  // namespace ww::viz
