#pragma once

#include <imgui.h>

#include <set>

#include "window/workbench.hpp"

// Dear ImGui in our fonts and colours.
namespace ww::viz {

/// The fonts and the style, which are made again whenever the scale, the theme or the characters in use change.
class Look {
public:
    /// Call between frames. Says whether the font atlas was rebuilt.
    bool update(double scale, const Theme& theme);
    /// Makes sure that the next frame can draw `text`, which is returned.
    const char* spell(const std::string& text);
    bool is_stale() const { return is_stale_; }
    /// With the line breaks that it needs in the current font. ImGui itself breaks only at spaces.
    std::string wrapped(const std::string& text, float width) const;

    float unit() const { return static_cast<float>(scale_) * 16; }  ///< the height of text
    ImFont* bold() const { return bold_; }
    ImFont* code() const { return code_; }

private:
    void build_fonts();

    double scale_ = 0;
    const Theme* theme_ = nullptr;
    const Language* language_ = nullptr;
    Typesetter typesetter_;
    std::set<ImWchar> letters_;  ///< beyond Latin-1
    bool is_stale_ = true;
    ImFont* bold_ = nullptr;
    ImFont* code_ = nullptr;
};

ImVec4 to_imgui(Color color);
ImVec2 to_imgui(Point point);

/// A fixed panel without decoration. End it with ImGui::End().
void begin_panel(const char* name, const Rect& rect, ImGuiWindowFlags flags = 0);

/// Users' text, which is never taken for a format. It wraps at the panel's edge.
void write(Look& look, const std::string& text, Color color, ImFont* font = nullptr);
void hint(Look& look, const std::string& text);

/// Between groups of widgets on a line.
void leave_gap(const Look& look);

/// A label for ImGui that is known by `id`, and so stays the same widget whatever its words or their language.
std::string with_id(Look& look, const std::string& label, std::string_view id);

/// A button, filled if it is `on`.
bool toggle_button(const Theme& theme, const std::string& label, bool on, float width = 0);
/// A button that does what a key does, and names that key when pointed at.
void action_button(Workbench& bench, Look& look, const std::string& label, Action action, bool on = false,
                   float width = 0);

/// A labelled field on the current line. Says whether it was confirmed with Enter, or left after a change.
bool field(Look& look, const Phrase& label, std::string& text, const std::string& when_empty, float width);

}  // namespace ww::viz
