// The texts that the workbench's editor holds.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "window/workbench.hpp"

namespace ww::viz {

Draft* Workbench::draft() {
    if (form.is_capture() || form.target.empty()) return nullptr;
    const auto [known, is_new] = drafts_.try_emplace(form.target);
    std::optional<Draft>& found = known->second;
    try {
        if (is_new) found.emplace(services_.source(form));
    } catch (const Error& /*no_text*/) {
        return nullptr;  // running it will say what is wrong, if anything is
    }
    return found ? &*found : nullptr;
}

/// Edits that are not saved outlast the file's own changes.
void Workbench::reread_draft() {
    ++draft_edition_;
    if (const Draft* edited = draft(); edited == nullptr || !edited->to_run()) drafts_.erase(form.target);
}

void Workbench::start_draft() {
    std::string name = "untitled.cu";
    for (int copy = 2; drafts_.contains(name) || exists(Path(name)); ++copy)
        name = fmt::format("untitled-{}.cu", copy);
    drafts_[name].emplace(name);
    form = {.target = name, .device = form.device, .backend = form.backend};
    said_ = {};
    error_.clear();
    lesson_.reset();
    watch_.reset();
    ++draft_edition_;
    display.typing = display.editor = true;
}

void Workbench::save_draft(const Path& file) {
    Draft* edited = draft();
    display.naming = edited != nullptr && file.empty();
    if (edited == nullptr || file.empty()) return;
    try {
        const bool is_on_disk = !edited->path().empty() && exists(edited->path());
        edited->save(file, is_on_disk ? services_.source(form).file.text : "");
    } catch (const Error& error) {
        message_ = error.message();
        display.naming = true;
        return;
    }
    if (file != form.target) {
        auto moved = drafts_.extract(form.target);
        form.target = file;
        drafts_.insert_or_assign(form.target, std::move(moved.mapped()));
        rerun();
    }
    message_ = say("window.saved", "saved {file}", file);
}

/// Once: asked again, it lets them go.
bool Workbench::warns_of_drafts() {
    const auto unsaved =
        std::ranges::find_if(drafts_, [](const auto& entry) { return entry.second && entry.second->is_changed(); });
    if (unsaved == drafts_.end() || message_.id() == "window.unsaved") return false;
    message_ =
        say("window.unsaved", "{file} is not saved. Quit again to lose the edits", Path(unsaved->first).filename());
    return true;
}

}  // namespace ww::viz
