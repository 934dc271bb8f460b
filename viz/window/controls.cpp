// The layout, the tabs above the figure, the playback under it, and the pointer over it.

#include "window/controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace ww::viz {
void Controls::draw_tabs(Rect& room, double bar) {
    Viewer& viewer = bench_.viewer();
    const ImGuiStyle& style = ImGui::GetStyle();
    const float across = static_cast<float>(room.width) - 2 * style.WindowPadding.x;
    const float for_launches = viewer.pages().size() > 1 ? 14 * look_.unit() : 0;
    const float pad = style.FramePadding.x * 0.7F;
    const float gap = style.ItemSpacing.x / 2;
    const auto width_of = [&](const std::string& label) {
        return ImGui::CalcTextSize(look_.spell(label)).x + 2 * pad;
    };
    const auto keyed = [](const View& view) { return fmt::format("{}  {}", view.key, tr(view.label)); };
    float with_keys = for_launches;
    float without = for_launches;
    for (const View& view : all_views()) {
        with_keys += width_of(keyed(view)) + gap;
        without += width_of(tr(view.label)) + gap;
    }
    begin_panel("tabs",
                room.take_top(bar + (without > across ? std::round(ImGui::GetFrameHeightWithSpacing()) : 0)),
                ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {pad, style.FramePadding.y});
    for (const View& view : bench_.has_launch() ? all_views() : std::span<const View>()) {
        const std::string label = with_keys > across ? tr(view.label) : keyed(view);
        if (width_of(label) > ImGui::GetContentRegionAvail().x) ImGui::NewLine();
        if (toggle_button(theme(), with_id(look_, label, view.id.name), viewer.state().view == view.id))
            viewer.show(view.id);
        if (ImGui::IsItemHovered()) hint(look_, fmt::format("--view {}   [{}]", view.id.name, view.key));
        ImGui::SameLine(0, gap);
    }
    ImGui::PopStyleVar();
    if (viewer.pages().size() > 1) {
        const auto name = [&](size_t page) {
            return tr("launch {number}: {kernel}", page, viewer.pages()[page].back()->launch.kernel);
        };
        ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x, 6 * look_.unit()));
        if (ImGui::BeginCombo("##launch", look_.spell(name(viewer.page_number())), ImGuiComboFlags_HeightLarge)) {
            for (size_t page = 0; page < viewer.pages().size(); ++page) {
                if (ImGui::Selectable(
                        look_.spell(name(page) + to_string(viewer.pages()[page].back()->launch.shape)),
                        page == viewer.page_number()))
                    viewer.turn_to(page);
            }
            ImGui::EndCombo();
        }
    }
    ImGui::End();
}

/// With the time, or the position, after it.
void Controls::draw_slider(float width) {
    Viewer& viewer = bench_.viewer();
    const Progress progress = viewer.progress();
    const Span range = progress ? Span{0, std::max(progress.count, 2U) - 1.0} : viewer.playback_range();
    std::string label = tr("whole run");
    double now = range.to;
    if (progress.at) {
        label = progress.name().text();
        now = *progress.at;
    } else if (const auto time = viewer.state().playhead; time && !progress) {
        label = to_string(*time);
        now = time->count;
    }
    const float label_width = std::max((progress ? 9.0F : 5.0F) * look_.unit(),
                                       ImGui::CalcTextSize(look_.spell(label)).x + look_.unit() / 2);
    auto fraction = static_cast<float>(range.fraction_of(range.clamp(now)));
    ImGui::SetNextItemWidth(std::max(width - label_width, look_.unit()));
    if (ImGui::SliderFloat("##time", &fraction, 0, 1, "",
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        viewer.seek_part(fraction);
    ImGui::SameLine();
    const float after_label = ImGui::GetCursorPosX() + label_width;
    ImGui::TextUnformatted(look_.spell(label));
    ImGui::SameLine(after_label);
}

void Controls::draw_transport(const Rect& rect) {
    begin_panel("transport", rect, ImGuiWindowFlags_NoBringToFrontOnFocus);
    const float unit = look_.unit();
    Viewer& viewer = bench_.viewer();
    const std::string status = bench_.is_busy() ? tr("running…") : bench_.message().text();
    if (bench_.has_launch()) {
        action_button(bench_, look_, viewer.is_playing() ? tr("Pause") : tr("Play"), Action::play, true,
                      4.2F * unit);
        action_button(bench_, look_, "←", Action::previous_event);
        action_button(bench_, look_, "→", Action::next_event);
        if (viewer.state().view == view_id::kStep) {
            action_button(bench_, look_, tr("thread →"), Action::next_of_thread);
            action_button(bench_, look_, tr("over"), Action::step_over);
            action_button(bench_, look_, tr("out"), Action::step_out);
        }

        const float status_width = status.empty() ? 0
                                                  : std::min(ImGui::CalcTextSize(status.c_str()).x + unit,
                                                             static_cast<float>(rect.width) / 2);
        draw_slider(ImGui::GetContentRegionAvail().x - 12.5F * unit - status_width);
        action_button(bench_, look_, tr("slower"), Action::slower);
        const float after_speed = ImGui::GetCursorPosX() + 3 * unit;
        ImGui::TextUnformatted(viewer.speed() < 1 ? fmt::format("1/{:.0f}×", 1 / viewer.speed()).c_str()
                                                  : fmt::format("{:.0f}×", viewer.speed()).c_str());
        ImGui::SameLine(after_speed);
        action_button(bench_, look_, tr("faster"), Action::faster);
        leave_gap(look_);
    }
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(to_imgui(theme().emphasis), "%s", look_.spell(status));
    ImGui::End();
}

void Controls::serve_figure(const Rect& rect) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    begin_panel("figure", rect, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton(
        "figure", to_imgui(Point{rect.width, rect.height}),
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    const ImGuiIO& io = ImGui::GetIO();
    Viewer& viewer = bench_.viewer();
    const auto within = [&](ImVec2 point) { return Point{point.x - rect.x, point.y - rect.y}; };
    const bool is_held = ImGui::IsItemActive();
    viewer.point_at(ImGui::IsItemHovered() || is_held ? std::optional(within(io.MousePos)) : std::nullopt);

    const bool has_moved =
        io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > io.MouseDragThreshold * io.MouseDragThreshold;
    if (is_held && io.MouseDown[ImGuiMouseButton_Left] && has_moved)
        viewer.measure(within(io.MouseClickedPos[ImGuiMouseButton_Left]));
    if (is_held && !io.MouseDown[ImGuiMouseButton_Left] && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0))
        viewer.drag({io.MouseDelta.x, io.MouseDelta.y});
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !has_moved) viewer.click();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0)
        io.KeyCtrl ? viewer.zoom(std::pow(1.25, io.MouseWheel)) : viewer.scroll(io.MouseWheel);
    if (const auto pick = is_held ? std::nullopt : viewer.hovered()) hint(look_, pick->tooltip);

    if (const auto& measured = viewer.measurement()) {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const ImVec2 from = to_imgui(Point{rect.x + measured->rect.x, rect.y + measured->rect.y});
        const ImVec2 to = to_imgui(Point{rect.x + measured->rect.right(), rect.y + measured->rect.bottom()});
        list.AddRectFilled(from, to, ImGui::GetColorU32(to_imgui(theme().emphasis.faded(0.18F))));
        list.AddRect(from, to, ImGui::GetColorU32(to_imgui(theme().emphasis)), 0, 0, 2);
        const ImVec2 size = ImGui::CalcTextSize(look_.spell(measured->text));
        const ImVec2 corner{std::max((from.x + to.x - size.x) / 2, 8.0F), from.y + 10};
        list.AddRectFilled({corner.x - 6, corner.y - 4}, {corner.x + size.x + 6, corner.y + size.y + 4},
                           ImGui::GetColorU32(to_imgui(theme().emphasis)));
        list.AddText(corner, ImGui::GetColorU32(to_imgui(ink_on(theme().emphasis))), measured->text.c_str());
    }
    ImGui::End();
}

Rect Controls::draw(Size window) {
    const Rect whole{0, 0, window.width, window.height};
    Rect room = whole;
    const double bar = std::round(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y);
    const double overlap = -std::round(ImGui::GetStyle().WindowPadding.y) + 1;
    if (!bench_.display.presenting) {
        draw_toolbar(room.take_top(bar, overlap));
        draw_launch_bar(room.take_top(bar, overlap));
    }
    draw_tabs(room, bar);
    draw_transport(room.take_bottom(bar));
    if (bench_.display.editor || bench_.display.naming) draw_editor_pane(room);
    draw_lower_pane(room);
    if (bench_.has_figure()) {
        if (bench_.has_launch() && bench_.display.side_panel && !bench_.display.editor)
            draw_side_panel(room.take_right(std::round(std::min(room.width * 0.3, 23.0 * look_.unit()))));
        bench_.viewer().resize({room.width, room.height});
        serve_figure(room);
    }
    if (!bench_.error().empty()) draw_error(room);
    if (bench_.display.opening) {
        draw_file_chooser(whole);
    } else {
        entries_.clear();
    }
    if (bench_.display.help) draw_help(whole);
    return room;
}

}  // namespace ww::viz
