#include "window/editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "source/lexer.hpp"

namespace ww::viz {
namespace {

bool is_among(std::string_view word, std::string_view words) {
    return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool is_keyword(std::string_view word) {
    return is_among(
        word,
        " and as auto bool break case char class const constexpr continue def default delete do double elif "
        "else enum extern false float for from if import in inline int long namespace new not nullptr or "
        "return short signed sizeof static struct switch template true typedef typename unsigned using void "
        "volatile while with ");
}

bool is_of_cuda(std::string_view word) {
    return word.starts_with("__") || word.starts_with("cuda") || word.starts_with("atomic") ||
           is_among(word, " blockDim blockIdx dim3 gridDim threadIdx warpSize ");
}

float width_of(std::string_view text) {
    return ImGui::GetFont()
        ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.data(), text.data() + text.size())
        .x;
}

ImU32 packed(Color color) { return ImGui::GetColorU32(to_imgui(color)); }

}  // namespace

int Editor::on_edit(ImGuiInputTextCallbackData* data) {
    Editor& editor = *static_cast<Editor*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        editor.edited_->resize(static_cast<size_t>(data->BufTextLen));
        data->Buf = editor.edited_->data();
    } else {
        editor.cursor_ = static_cast<size_t>(data->CursorPos);
    }
    return 0;
}

std::string_view Editor::line(size_t index) const {
    const size_t end = index + 1 < line_starts_.size() ? line_starts_[index + 1] - 1 : text_.size();
    return std::string_view(text_).substr(line_starts_[index], end - line_starts_[index]);
}

void Editor::read(Look& look, const Draft& draft) {
    if (text_ == draft.text && !line_starts_.empty()) return;
    text_ = draft.text;
    look.spell(text_);
    inks_.assign(text_.size(), Ink::plain);
    for (const source::Token& token : source::tokenize(text_, source::language_of(draft.name()))) {
        using enum source::Token::Kind;
        Ink ink = token.in_directive || is_keyword(token.text) ? Ink::keyword : Ink::plain;
        if (token.is_word() && is_of_cuda(token.text)) ink = Ink::of_cuda;
        if (token.kind == number || token.kind == literal || token.kind == header_name) ink = Ink::literal;
        if (token.kind == comment) ink = Ink::comment;
        std::fill_n(inks_.begin() + (token.text.data() - text_.data()), token.text.size(), ink);
    }
    line_starts_ = {0};
    for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1))
        line_starts_.push_back(at + 1);
    widest_ = 0;
    for (size_t index = 0; index < line_starts_.size(); ++index)
        widest_ = std::max(widest_, width_of(line(index)) / ImGui::GetFontSize());
}

void Editor::draw_line(const Theme& theme, size_t index, ImVec2 at) const {
    const std::array colors{theme.ink, theme.running, theme.series[2], theme.emphasis, theme.muted};
    const std::string_view text = line(index);
    const Ink* inks = inks_.data() + line_starts_[index];
    for (size_t first = 0, end = 0; first < text.size(); first = end) {
        while (end < text.size() && inks[end] == inks[first]) ++end;
        ImGui::GetWindowDrawList()->AddText(at, packed(colors[static_cast<size_t>(inks[first])]),
                                            text.data() + first, text.data() + end);
        at.x += width_of(text.substr(first, end - first));
    }
}

/// Draws it too, since ImGui's is as invisible as its letters.
void Editor::follow_cursor(const Theme& theme, ImVec2 origin, float gutter) {
    const size_t cursor = std::min(cursor_, text_.size());
    const auto index =
        static_cast<size_t>(std::ranges::upper_bound(line_starts_, cursor) - line_starts_.begin() - 1);
    const float height = ImGui::GetFontSize();
    const ImVec2 place{width_of(line(index).substr(0, cursor - line_starts_[index])),
                       height * static_cast<float>(index)};
    ImGui::GetWindowDrawList()->AddRectFilled({origin.x + place.x, origin.y + place.y},
                                              {origin.x + place.x + 2, origin.y + place.y + height},
                                              packed(theme.ink));
    if (std::exchange(followed_, cursor) == cursor) return;
    const ImVec2 seen{ImGui::GetWindowWidth() - gutter - 3 * height, ImGui::GetWindowHeight() - 3 * height};
    ImGui::SetScrollX(std::max(std::min(ImGui::GetScrollX(), place.x), place.x - seen.x));
    ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), place.y), place.y - seen.y));
}

void Editor::draw(Workbench& bench, Look& look, Draft& draft) {
    const Theme& theme = bench.viewer().theme();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, to_imgui(theme.background));
    ImGui::BeginChild("scrolled", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    ImGui::PushFont(look.code());
    read(look, draft);
    const float height = ImGui::GetFontSize();
    const float gutter = width_of(std::to_string(std::max<size_t>(line_starts_.size(), 10)) + " ");
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 origin{corner.x + gutter + ImGui::GetStyle().FramePadding.x,
                        corner.y + ImGui::GetStyle().FramePadding.y};
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size{std::max(room.x - gutter, (widest_ + 3) * height),
                      std::max(room.y, height * static_cast<float>(line_starts_.size() + 2))};

    // As large as its text, so that it is this child that scrolls.
    ImGui::SetCursorScreenPos({corner.x + gutter, corner.y});
    for (const ImGuiCol part : {ImGuiCol_Text, ImGuiCol_FrameBg, ImGuiCol_Border, ImGuiCol_ScrollbarGrab})
        ImGui::PushStyleColor(part, {0, 0, 0, 0});
    if (std::exchange(bench.display.typing, false)) ImGui::SetKeyboardFocusHere();
    edited_ = &draft.text;
    ImGui::InputTextMultiline(fmt::format("##{}", bench.draft_edition()).c_str(), draft.text.data(),
                              draft.text.capacity() + 1, size,
                              ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoHorizontalScroll |
                                  ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackResize,
                              on_edit, this);
    has_keyboard_ = ImGui::IsItemActive();
    ImGui::PopStyleColor(4);
    read(look, draft);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Complaints& complaints = bench.said().complaints;
    const std::string* pointed = nullptr;
    const auto first = static_cast<size_t>(std::max(ImGui::GetScrollY() / height - 1, 0.0F));
    const size_t end =
        std::min(line_starts_.size(), first + static_cast<size_t>(ImGui::GetWindowHeight() / height) + 3);
    for (size_t index = first; index < end; ++index) {
        const float y = origin.y + height * static_cast<float>(index);
        const auto complaint = complaints.find(static_cast<uint32_t>(index + 1));
        if (complaint != complaints.end()) {
            const ImVec2 far{origin.x + size.x, y + height};
            list.AddRectFilled({corner.x, y}, far, packed(theme.emphasis.faded(0.16F)));
            list.AddText({origin.x + width_of(line(index)) + height, y}, packed(theme.emphasis),
                         look.spell(complaint->second));
            if (ImGui::IsMouseHoveringRect({corner.x, y}, far)) pointed = &complaint->second;
        }
        const std::string number = std::to_string(index + 1);
        list.AddText({corner.x + gutter - width_of(number), y},
                     packed(complaint != complaints.end() ? theme.emphasis : theme.muted), number.c_str());
        draw_line(theme, index, {origin.x, y});
    }
    if (has_keyboard_) follow_cursor(theme, origin, gutter);
    if (text_.size() <= 1)
        list.AddText({origin.x + height / 2, origin.y}, packed(theme.muted),
                     look.spell(tr("Paste a kernel here, and press Ctrl+Enter.")));
    ImGui::PopFont();
    if (pointed != nullptr) hint(look, *pointed);
    ImGui::EndChild();
}

}  // namespace ww::viz
