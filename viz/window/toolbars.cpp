// The two bars that say what is run.

#include <algorithm>

#include "base/text.hpp"
#include "window/controls.hpp"

namespace ww::viz {
namespace {

/// Says whether one was chosen. `shown` stands for an empty `value`.
bool choose(Look& look, const char* id, std::string& value, const std::string& shown, const Words& options,
            float width) {
    bool chosen = false;
    ImGui::SetNextItemWidth(width);
    if (ImGui::BeginCombo(id, look.spell(shown), ImGuiComboFlags_HeightLargest)) {
        for (const std::string& option : options) {
            if (!ImGui::Selectable(look.spell(option), option == shown)) continue;
            value = option;
            chosen = true;
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    return chosen;
}

/// As it is, and not resized.
void use_device(LaunchForm& form, const std::string& device) {
    form.device = device;
    form.forget("--sms");
    form.forget("--blocks-per-sm");
}

}  // namespace

void Controls::draw_toolbar(const Rect& rect) {
    begin_panel("toolbar", rect, ImGuiWindowFlags_NoBringToFrontOnFocus);
    const float unit = look_.unit();
    LaunchForm& form = bench_.form;
    std::string target;
    if (choose(look_, "##kernel", target, printable(Path(form.target).filename().string()),
               bench_.services().gallery, 10.5F * unit))
        bench_.open(target);
    action_button(bench_, look_, tr("Open…"), Action::open, bench_.display.opening);
    leave_gap(look_);

    const bool has_shape = bench_.has_launch();
    const Launch* launch = has_shape ? &bench_.viewer().page().back()->launch : nullptr;
    ImGui::BeginDisabled(form.is_capture() || bench_.shows_program());
    bool edited =
        field(look_, phrase("grid"), form.grid, has_shape ? to_string(launch->shape.grid) : "", 4.4F * unit);
    edited |=
        field(look_, phrase("block"), form.block, has_shape ? to_string(launch->shape.block) : "", 4.4F * unit);
    action_button(bench_, look_, "−", Action::fewer_threads);
    action_button(bench_, look_, "+", Action::more_threads);
    ImGui::EndDisabled();
    ImGui::BeginDisabled(form.is_capture());
    edited |= field(look_, phrase("n"), form.n, tr("auto"), 4.8F * unit);
    leave_gap(look_);

    // A device is a simulated one, so choosing either of these may undo the other.
    ImGui::TextDisabled("%s", look_.spell(tr("on")));
    ImGui::SameLine();
    if (choose(look_, "##backend", form.backend, form.backend.empty() ? "auto" : form.backend,
               {"auto", "gpu", "sim"}, 4.8F * unit)) {
        if (form.backend != "sim") use_device(form, "");
        edited = true;
    }
    if (std::string device; choose(look_, "##device", device, form.device.empty() ? tr("device") : form.device,
                                   bench_.services().devices, 6.2F * unit)) {
        form.backend = "sim";
        use_device(form, device);
        edited = true;
    }
    if (edited) bench_.rerun();
    ImGui::EndDisabled();
    leave_gap(look_);
    action_button(bench_, look_, bench_.is_busy() ? tr("Cancel") : tr("Run"),
                  bench_.is_busy() ? Action::cancel : Action::rerun, bench_.is_busy(), 4.4F * unit);
    action_button(bench_, look_, bench_.is_pinned() ? tr("Unpin") : tr("Pin"), Action::pin, bench_.is_pinned(),
                  5 * unit);

    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), static_cast<float>(rect.width) - 14.4F * unit));
    action_button(bench_, look_, tr("Save PNG"), Action::save);
    action_button(bench_, look_, &theme() == &dark_theme() ? tr("Light") : tr("Dark"), Action::toggle_theme, false,
                  3.4F * unit);
    action_button(bench_, look_, tr("Keys"), Action::help, bench_.display.help);
    ImGui::End();
}

void Controls::draw_lesson_menu() {
    ImGui::SetNextItemWidth(6 * look_.unit());
    if (ImGui::BeginCombo("##lessons", look_.spell(tr("Lessons")), ImGuiComboFlags_HeightLargest)) {
        const std::vector<LessonStep>& steps = bench_.lessons();
        const LessonStep* open = bench_.lesson();
        for (size_t i = 0; i < steps.size(); ++i) {
            if (i > 0 && steps[i].title == steps[i - 1].title) continue;
            if (ImGui::Selectable(look_.spell(steps[i].title), open != nullptr && open->title == steps[i].title))
                bench_.open_lesson(i);
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
}

/// Typed, as a template's must be, or picked from the file's.
bool Controls::draw_kernel_choice() {
    std::string& kernel = bench_.form.kernel;
    bool edited = field(look_, phrase("kernel"), kernel, tr("auto"), 7 * look_.unit());
    if (ImGui::BeginCombo("##kernels", "", ImGuiComboFlags_NoPreview)) {
        const Draft* draft = bench_.draft();
        for (const std::string& name : draft != nullptr ? draft->kernels() : Words()) {
            if (!ImGui::Selectable(look_.spell(name), name == kernel)) continue;
            kernel = name;
            edited = true;
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    return edited;
}

void Controls::draw_launch_bar(const Rect& rect) {
    constexpr float kBesideFields = 33;  // units: their labels, and all that follows them
    begin_panel("launch", rect, ImGuiWindowFlags_NoBringToFrontOnFocus);
    const float unit = look_.unit();
    LaunchForm& form = bench_.form;
    draw_lesson_menu();
    action_button(bench_, look_, tr("New"), Action::new_draft);
    action_button(bench_, look_, tr("Edit"), Action::editor, bench_.display.editor);
    leave_gap(look_);

    ImGui::BeginDisabled(form.is_capture());
    bool edited = draw_kernel_choice();
    const float width = std::max(ImGui::GetContentRegionAvail().x - kBesideFields * unit, 6 * unit) / 2;
    const bool is_program = bench_.shows_program() && form.values.empty();
    edited |= is_program || !form.program_arguments.empty()
                  ? field(look_, phrase("arguments"), form.program_arguments, tr("of the program"), width)
                  : field(look_, phrase("arguments"), form.values, "a=2 x=f32[n]:iota", width);
    if (shown_options_ != form.others) typed_options_ = shell_line(shown_options_ = form.others);
    if (field(look_, phrase("options"), typed_options_, "--shared 1K -D N=8", width))
        bench_.set_options(typed_options_);
    edited |= ImGui::Checkbox(with_id(look_, tr("as written"), "as-written").c_str(), &form.as_written);
    if (ImGui::IsItemHovered())
        hint(look_, tr("Compile without optimizing, so that every branch of the source stays"));
    if (edited) bench_.rerun();
    ImGui::EndDisabled();

    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), static_cast<float>(rect.width) - 15 * unit));
    const ViewState& state = bench_.viewer().state();
    action_button(bench_, look_, tr("Slide"), Action::toggle_slide, state.slide, 3.8F * unit);
    action_button(bench_, look_, tr("Code"), Action::toggle_code, state.code, 3.8F * unit);
    Words names;
    for (const Language& language : kLanguages) names.emplace_back(language.own_name);
    if (std::string name;
        choose(look_, "##language", name, std::string(readers_language().own_name), names, 6 * unit))
        bench_.speak(*std::ranges::find(kLanguages, name, &Language::own_name));
    ImGui::End();
}

}  // namespace ww::viz
