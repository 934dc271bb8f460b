// What opens over the figure: an error, the keys, and the file chooser.

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "window/controls.hpp"

namespace ww::viz {
namespace {

void begin_card(const char* name, const Rect& rect, const Theme& theme, Color border, float unit) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 2);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {unit, unit * 0.7F});
    ImGui::PushStyleColor(ImGuiCol_Border, to_imgui(border));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, to_imgui(theme.panel));
    begin_panel(name, rect);
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar(2);
}

/// A heading, and a button at its right. Says whether that was pressed.
bool heading_with_close(Look& look, const Theme& theme, const std::string& heading) {
    ImGui::AlignTextToFramePadding();
    write(look, heading, theme.ink, look.bold());
    ImGui::SameLine(ImGui::GetWindowWidth() - 4.6F * look.unit());
    return ImGui::Button(with_id(look, tr("Close"), "close").c_str());
}

Rect centred_in(const Rect& window, double width, double height) {
    return window.inset(std::round(std::max(window.width - width, 16.0) / 2),
                        std::round(std::max(window.height - height, 16.0) / 2));
}

/// Folders first. A folder that cannot be read has only its way out.
std::vector<std::pair<bool, std::string>> entries_of(const Path& folder) {
    std::vector<std::pair<bool, std::string>> entries{{false, ".."}};
    std::error_code error;
    for (auto entry = std::filesystem::directory_iterator(folder, error);
         entry != std::filesystem::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename();
        const std::string extension = extension_of(name);
        std::error_code ignored;
        const bool is_folder = entry->is_directory(ignored);
        if (!name.starts_with('.') &&
            (is_folder || extension == ".cu" || extension == ".ptx" || extension == ".py" || extension == ".wwcap"))
            entries.emplace_back(!is_folder, name);
    }
    std::ranges::sort(entries);
    return entries;
}

}  // namespace

void Controls::draw_error(const Rect& figure) {
    const float unit = look_.unit();
    const std::string& error = bench_.error();
    ImGui::PushFont(look_.code());
    const float height =
        ImGui::CalcTextSize(error.c_str(), nullptr, false, static_cast<float>(figure.width) - 5 * unit).y;
    ImGui::PopFont();
    Rect room = figure.inset(unit);
    begin_card("error", room.take_bottom(std::min<double>(height + 3.8 * unit, room.height / 2)), theme(),
               theme().emphasis, unit);
    const bool closed = heading_with_close(
        look_, theme(),
        bench_.has_figure() ? tr("That run went wrong. The last good picture stays.") : tr("That run went wrong."));
    ImGui::BeginChild("text");
    write(look_, error, theme().ink, look_.code());
    ImGui::EndChild();
    ImGui::End();
    if (closed) bench_.perform(Action::clear);
}

void Controls::draw_help(const Rect& window) {
    const float unit = look_.unit();
    std::vector<std::pair<std::string, std::string>> rows{{tr("click"), tr("select, in every view")},
                                                          {tr("drag"), tr("measure a time")}};
    for (const Binding& binding : kBindings) {
        if (std::string help = help_for(binding); !help.empty()) rows.emplace_back(binding.key, std::move(help));
    }
    const size_t half = (rows.size() + 1) / 2;
    begin_card(
        "help",
        centred_in(window, 56 * unit, static_cast<float>(half) * ImGui::GetTextLineHeightWithSpacing() + 4 * unit),
        theme(), theme().rule, unit);
    if (heading_with_close(look_, theme(), tr("Keys"))) bench_.display.help = false;
    const float top = ImGui::GetCursorPosY();
    for (size_t i = 0; i < rows.size(); ++i) {
        const float left = i < half ? unit : ImGui::GetWindowWidth() / 2;
        ImGui::SetCursorPos({left, top + static_cast<float>(i % half) * ImGui::GetTextLineHeightWithSpacing()});
        write(look_, rows[i].first, theme().emphasis, look_.code());
        ImGui::SameLine(left + 6.4F * unit);
        ImGui::TextUnformatted(look_.spell(rows[i].second));
    }
    ImGui::End();
}

void Controls::draw_file_chooser(const Rect& window) {
    const float unit = look_.unit();
    std::error_code ignored;
    const bool is_new = entries_.empty();
    if (folder_.empty()) folder_ = std::filesystem::current_path(ignored);
    if (is_new) entries_ = entries_of(folder_);
    begin_card("open", centred_in(window, 40 * unit, 28 * unit), theme(), theme().rule, unit);
    if (heading_with_close(look_, theme(), tr("Open a .cu, .ptx, .py or .wwcap file")))
        bench_.display.opening = false;

    std::optional<Path> chosen;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    // Opening runs the file, so only Enter counts, and not a click elsewhere.
    const bool left = field(look_, phrase("path"), typed_path_, printable(folder_.string()),
                            ImGui::GetContentRegionAvail().x - 2.6F * unit);
    if (left && !typed_path_.empty() && !ImGui::IsAnyMouseDown()) chosen = folder_ / std::exchange(typed_path_, {});
    ImGui::NewLine();
    ImGui::BeginChild("entries");
    for (const auto& [is_file, name] : entries_) {
        ImGui::PushID(&name);
        if (ImGui::Selectable("##entry")) chosen = folder_ / name;
        ImGui::SameLine();
        write(look_, printable(name) + (is_file ? "" : "/"), is_file ? theme().ink : theme().running);
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::End();

    if (chosen && is_directory(*chosen, ignored)) {
        folder_ = weakly_canonical(*chosen, ignored);
        entries_.clear();
    } else if (chosen) {
        bench_.display.opening = false;
        bench_.open(*chosen);
    }
}

}  // namespace ww::viz
