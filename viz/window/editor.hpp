#pragma once

#include "window/widgets.hpp"

namespace ww::viz {

/// A draft with syntax colours, line numbers, and its mistakes at their lines. ImGui's own field does the editing,
/// with invisible letters, and the coloured ones are drawn under it.
class Editor {
public:
    /// In the rest of the current panel.
    void draw(Workbench& bench, Look& look, Draft& draft);
    bool has_keyboard() const { return has_keyboard_; }

private:
    enum class Ink : uint8_t { plain, keyword, of_cuda, literal, comment };

    static int on_edit(ImGuiInputTextCallbackData* data);
    void read(Look& look, const Draft& draft);
    std::string_view line(size_t index) const;
    void draw_line(const Theme& theme, size_t index, ImVec2 at) const;
    void follow_cursor(const Theme& theme, ImVec2 origin, float gutter);

    std::string text_;  ///< that the next three are of
    std::vector<Ink> inks_;
    std::vector<size_t> line_starts_;
    float widest_ = 0;
    std::string* edited_ = nullptr;
    size_t cursor_ = 0;
    size_t followed_ = 0;
    bool has_keyboard_ = false;
};

}  // namespace ww::viz
