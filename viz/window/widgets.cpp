#include "window/widgets.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "paint/fonts.hpp"

namespace ww::viz {
namespace {

void apply_style(const Theme& theme, float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {10, 6};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ScrollbarRounding = 5;
    style.ScrollbarSize = 11;
    style.WindowMinSize = {1, 1};
    style.ScaleAllSizes(scale);
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameBorderSize = 1;

    const auto paint = [&](Color color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = to_imgui(color);
    };
    paint(theme.ink, {ImGuiCol_Text});
    paint(theme.muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(theme.panel, {ImGuiCol_WindowBg});
    paint(theme.background, {ImGuiCol_PopupBg, ImGuiCol_FrameBg, ImGuiCol_Button});
    paint(theme.rule, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint({}, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow});
    paint(mix(theme.background, theme.running, 0.16),
          {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(mix(theme.background, theme.running, 0.3),
          {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
    paint(theme.running.faded(0.35F), {ImGuiCol_TextSelectedBg});
    paint(theme.running, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
}

}  // namespace

bool Look::update(double scale, const Theme& theme) {
    if (scale != scale_ || &theme != theme_) apply_style(theme, static_cast<float>(scale));
    is_stale_ |= std::exchange(scale_, scale) != scale;
    is_stale_ |= std::exchange(language_, &readers_language()) != &readers_language();
    theme_ = &theme;
    if (!std::exchange(is_stale_, false)) return false;
    build_fonts();
    return true;
}

/// The atlas holds only the letters in use, because all of Chinese would take seconds to draw.
void Look::build_fonts() {
    std::vector<ImWchar> others;
    for (const ImWchar letter : letters_) others.insert(others.end(), {letter, letter});
    std::vector<ImWchar> all = others;
    all.insert(all.end(), {0x20, 0xFF, 0x2013, 0x2026, 0});
    others.push_back(0);

    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    const auto add = [&](Face face, float size) {
        ImFontConfig config;
        config.SizePixels = std::round(size);
        config.OversampleH = 1;
        config.PixelSnapH = true;
        const std::optional<FontFile> file = font_file(face);
        ImFont* font = file ? atlas.AddFontFromFileTTF(file->path.c_str(), config.SizePixels, &config, all.data())
                            : atlas.AddFontDefault(&config);
        constexpr ImWchar kFirstIdeographic = 0x2E80;
        if (const auto fallback =
                letters_.lower_bound(kFirstIdeographic) == letters_.end() ? std::nullopt : chinese_font_file()) {
            config.MergeMode = true;
            config.FontNo = fallback->index;
            atlas.AddFontFromFileTTF(fallback->path.c_str(), config.SizePixels * 1.15F, &config, others.data());
        }
        return font;
    };
    add(Face::text, unit() * 1.1F);
    bold_ = add(Face::bold, unit() * 1.1F);
    code_ = add(Face::code, unit() * 1.05F);
    atlas.Build();
}

const char* Look::spell(const std::string& text) {
    constexpr size_t kMostLetters = 4000;
    for (const char* at = text.c_str(); *at != '\0';) {
        unsigned letter = 0;
        at += std::max(ImTextCharFromUtf8(&letter, at, nullptr), 1);
        if (letter > 0xFF && letter <= 0xFFFF && letters_.size() < kMostLetters)
            is_stale_ |= letters_.insert(static_cast<ImWchar>(letter)).second;
    }
    return text.c_str();
}

std::string Look::wrapped(const std::string& text, float width) const {
    constexpr double kEmOfLine = 0.84;  // ImGui gives a font's size as that of its line
    constexpr size_t kLongestWrapped = 2000;
    if (readers_language().locale.empty() || text.size() > kLongestWrapped || ImGui::GetFont() == code_)
        return text;
    return join(typesetter_.wrap(text, {ImGui::GetFontSize() * kEmOfLine}, width, kLongestWrapped), "\n");
}

ImVec4 to_imgui(Color color) { return {color.red, color.green, color.blue, color.alpha}; }

ImVec2 to_imgui(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

void begin_panel(const char* name, const Rect& rect, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(Point{rect.x, rect.y}));
    ImGui::SetNextWindowSize(to_imgui(Point{rect.width, rect.height}));
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNavFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing);
}

void write(Look& look, const std::string& text, Color color, ImFont* font) {
    ImGui::PushFont(font);
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(color));
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(look.spell(look.wrapped(text, ImGui::GetContentRegionAvail().x)));
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void hint(Look& look, const std::string& text) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(look.unit() * 32);
    ImGui::TextUnformatted(look.spell(look.wrapped(text, look.unit() * 31)));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void leave_gap(const Look& look) { ImGui::SetCursorPosX(ImGui::GetCursorPosX() + look.unit() * 0.5F); }

std::string with_id(Look& look, const std::string& label, std::string_view id) {
    return fmt::format("{}###{}", look.spell(label), id);
}

bool toggle_button(const Theme& theme, const std::string& label, bool on, float width) {
    if (on) {
        for (const ImGuiCol part :
             {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_Border})
            ImGui::PushStyleColor(part, to_imgui(theme.running));
        ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(ink_on(theme.running)));
    }
    const bool pressed = ImGui::Button(label.c_str(), {width, 0});
    ImGui::PopStyleColor(on ? 5 : 0);
    return pressed;
}

void action_button(Workbench& bench, Look& look, const std::string& label, Action action, bool on, float width) {
    const Binding& binding = binding_of(action);
    if (toggle_button(bench.viewer().theme(), with_id(look, label, binding.key), on, width)) bench.perform(action);
    if (ImGui::IsItemHovered()) hint(look, fmt::format("{}   [{}]", help_for(binding), binding.key));
    ImGui::SameLine();
}

bool field(Look& look, const Phrase& label, std::string& text, const std::string& when_empty, float width) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", look.spell(tr(label)));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    std::array<char, 1024> buffer{};
    text.copy(buffer.data(), buffer.size() - 1);
    look.spell(text);
    if (ImGui::InputTextWithHint(fmt::format("##{}", label.one).c_str(), look.spell(when_empty), buffer.data(),
                                 buffer.size(), ImGuiInputTextFlags_AutoSelectAll))
        text = buffer.data();
    const bool confirmed = ImGui::IsItemDeactivatedAfterEdit();
    ImGui::SameLine();
    return confirmed;
}

}  // namespace ww::viz
