// The editor's pane beside the figure, and that of a lesson or a program's output under it.

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "window/controls.hpp"

namespace ww::viz {

void Controls::draw_editor_pane(Rect& room) {
    constexpr Span kShares{0.2, 0.75};
    const float unit = look_.unit();
    const Rect whole = room;
    Rect pane = room.take_left(std::round(room.width * editor_share_));
    const Rect grip = pane.take_right(std::round(unit / 2));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_panel("grip", grip, ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("grip", to_imgui(Point{grip.width, grip.height}));
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActive())
        editor_share_ = kShares.clamp((ImGui::GetIO().MousePos.x - whole.x + grip.width / 2) / whole.width);
    ImGui::GetWindowDrawList()->AddLine(to_imgui(Point{grip.center().x, grip.center().y - unit}),
                                        to_imgui(Point{grip.center().x, grip.center().y + unit}),
                                        ImGui::GetColorU32(to_imgui(theme().muted)), 2);
    ImGui::End();

    begin_panel("editor", pane, ImGuiWindowFlags_NoBringToFrontOnFocus);
    Draft* draft = bench_.draft();
    if (draft == nullptr) {
        write(look_, tr("There is no source here to edit. Choose a kernel, open a file, or press New."),
              theme().muted);
        return ImGui::End();
    }
    action_button(bench_, look_, tr("Run"), Action::rerun, true);
    action_button(bench_, look_, tr("Save"), Action::save_draft);
    if (bench_.display.naming) {
        if (!ImGui::IsAnyItemActive() || editor_.has_keyboard()) ImGui::SetKeyboardFocusHere();
        const bool left = field(look_, phrase("as"), typed_name_, printable(draft->name()),
                                ImGui::GetContentRegionAvail().x - 3 * unit);
        ImGui::NewLine();
        if (left && !ImGui::IsAnyMouseDown()) bench_.save_draft(std::exchange(typed_name_, {}));
        draft = bench_.draft();
    } else {
        write(look_,
              draft->is_changed() ? tr("{file} (not saved)", printable(draft->name())) : printable(draft->name()),
              theme().ink, look_.bold());
    }
    if (draft != nullptr) editor_.draw(bench_, look_, *draft);
    ImGui::End();
}

void Controls::draw_lower_pane(Rect& room) {
    constexpr double kMostRows = 5;
    const LessonStep* lesson = bench_.lesson();
    const std::string& output = bench_.said().output;
    if (lesson == nullptr && output.empty()) return;
    const double rows =
        lesson != nullptr ? 3 : std::min(kMostRows, 1.0 + static_cast<double>(std::ranges::count(output, '\n')));
    const double height = ImGui::GetFrameHeightWithSpacing() + rows * ImGui::GetTextLineHeight() +
                          3 * ImGui::GetStyle().WindowPadding.y;
    const std::string text = lesson != nullptr ? lesson->text : output;
    const bool is_lesson = lesson != nullptr;
    const std::string heading = is_lesson ? lesson->title : tr("Output");
    begin_panel("lower", room.take_bottom(std::round(height)), ImGuiWindowFlags_NoBringToFrontOnFocus);
    if (is_lesson) {
        action_button(bench_, look_, "←", Action::previous_lesson);
        action_button(bench_, look_, "→", Action::next_lesson);
    }
    ImGui::AlignTextToFramePadding();
    write(look_, heading, theme().ink, look_.bold());
    ImGui::SameLine(ImGui::GetWindowWidth() - 4.6F * look_.unit());
    action_button(bench_, look_, tr("Close"), Action::close_pane);
    ImGui::NewLine();
    ImGui::BeginChild("text", {0, 0}, false, ImGuiWindowFlags_NoNav);
    write(look_, text, theme().ink, is_lesson ? nullptr : look_.code());
    ImGui::EndChild();
    ImGui::End();
}

}  // namespace ww::viz
