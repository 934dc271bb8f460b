#include "window/workbench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "analysis/comparison/comparison.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "window/command.hpp"

namespace ww::viz {

Workbench::Workbench(Services services, ViewState state, const Theme& theme, std::function<void()> wake)
    : services_(std::move(services)),
      wake_(std::move(wake)),
      viewer_(std::move(state), theme),
      maker_(services_.record, wake_) {}

void Workbench::adopt(std::vector<Run> runs, size_t launch, bool compared) {
    form = runs.back().form;
    run_ = runs.back();
    for (size_t i = 0; compared && i + 1 < runs.size(); ++i) pinned_.push_back({runs[i], 0});
    show(launch);
    watch_sources();
}

void Workbench::show(size_t launch) {
    if (!run_) return;
    if (run_->launches.empty()) return viewer_.show_timeline(*run_->capture);
    std::vector<Page> pages;
    for (const Analysis* analysis : run_->launches) {
        Page& page = pages.emplace_back();
        for (const Pinned& pinned : pinned_) {
            if (pinned.run.launches[pinned.launch] != analysis) page.push_back(pinned.run.launches[pinned.launch]);
        }
        page.push_back(analysis);
    }
    viewer_.show_pages(std::move(pages), launch < run_->launches.size() ? launch : 0);
}

void Workbench::open(const std::string& target) {
    form = {.target = target, .device = form.device, .backend = form.backend};
    lesson_.reset();
    reread_draft();
    rerun();
}

void Workbench::rerun() {
    message_ = {};
    if (form.target.empty()) return;
    const Draft* edited = draft();
    form.draft = edited != nullptr ? edited->to_run() : std::nullopt;
    // Guesses were for that text and that kernel.
    if (form.draft != guessed_.draft && form.kernel == guessed_.kernel) form.kernel.clear();
    if ((form.draft != guessed_.draft || form.kernel != guessed_.kernel) && form.values == guessed_.values)
        form.values.clear();
    is_lesson_coming_ = was_nudged_ = false;
    watch_sources();
    maker_.start({form});
}

void Workbench::set_options(std::string_view typed) {
    try {
        form.others = shell_words(typed);
        rerun();
    } catch (const InputError& error) {
        message_ = error.message();
    }
}

/// Says whether that changed the form, which is then run.
bool Workbench::follow_suggestion() {
    const LaunchForm before = form;
    for (size_t i = 0; i + 1 < said_.suggestion.size(); i += 2) {
        const std::string& value = said_.suggestion[i + 1];
        if (said_.suggestion[i] == "--kernel") {
            form.kernel = value;
        } else if (form.values.find(value) == std::string::npos) {
            form.values += (form.values.empty() ? "" : " ") + value;
        }
    }
    if (form.kernel == before.kernel && form.values == before.values) return false;
    guessed_ = form;
    rerun();
    message_ = say("window.guessed", "guessed: {choices}. Change that in the bar above",
                   list_of(Words{form.kernel, form.values}));
    return true;
}

/// A capture's sources are never looked for, since opening one must not lead to running anything.
void Workbench::watch_sources() {
    watch_.reset();
    const Path path = form.target;
    std::error_code ignored;
    if (form.is_capture() || std::ranges::count(services_.gallery, form.target) > 0 ||
        !is_regular_file(path, ignored))
        return;
    std::set<std::string> names{path.filename()};
    if (run_ && run_->form.target == form.target) {
        for (const SourceFile& file : run_->capture->sources) names.insert(file.name);
    }
    watch_.emplace(absolute(path).parent_path(), names, [this] {
        saved_ = true;
        wake_();
    });
}

void Workbench::poll() {
    if (saved_.exchange(false)) {
        reread_draft();
        rerun();
    }
    std::optional<RunMaker::Outcome> outcome = maker_.take();
    if (!outcome) return;
    said_ = std::move(outcome->said);
    if (follow_suggestion()) return;
    error_ = outcome->runs.empty() ? outcome->error : outcome->runs.back().warning;
    if (!outcome->runs.empty()) take(std::move(outcome->runs));
}

void Workbench::take(std::vector<Run> runs) {
    for (const Analysis* launch : runs.back().launches) {
        for (const Finding& finding : launch->findings) {
            if (finding.severity() == Severity::wrong && finding.line.file == 0)
                said_.complaints.try_emplace(finding.line.line, finding.message.text());
        }
    }
    const bool is_same_target = run_ && run_->form.target == runs.back().form.target && !is_lesson_coming_;
    const size_t launch = is_same_target ? viewer_.page_number() : 0;
    if (!is_same_target && has_figure()) viewer_.perform(Action::clear);
    if (was_nudged_ && run_ && !is_pinned() && !runs.back().launches.empty())
        message_ = compare({run_->launches[0], runs.back().launches[0]}).verdict;
    // The viewer lets go of the old analyses before they are freed.
    const std::optional<Run> old = std::exchange(run_, runs.back());
    const bool sets_pins = is_lesson_coming_ || (are_pins_a_lessons_ && !is_same_target);
    const std::vector<Pinned> old_pins = sets_pins ? std::exchange(pinned_, {}) : std::vector<Pinned>();
    for (size_t i = 0; i + 1 < runs.size(); ++i) pinned_.push_back({runs[i], 0});
    if (sets_pins) are_pins_a_lessons_ = runs.size() > 1;
    show(launch);
    if (const LessonStep* step = lesson(); step != nullptr && std::exchange(is_lesson_coming_, false))
        viewer_.adopt(step->state(viewer_.page()));
    if (!is_same_target) watch_sources();
}

void Workbench::speak(const Language& language) {
    try {
        services_.speak(language);
    } catch (const Error& error) {
        error_ = error.message().text();
    }
    lessons_.clear();
    if (has_figure()) viewer_.reword();
}

void Workbench::nudge(int step) {
    if (!run_ || form.is_capture() || shows_program()) {
        message_ = form.is_capture()
                       ? say("window.capture-is-fixed", "a capture cannot be changed: choose a kernel to run")
                       : say("window.program-is-fixed", "a program chooses its own blocks: edit its source");
        return;
    }
    // Keys may come faster than runs, so what is in the form counts before what is on screen.
    std::string& block = form.block;
    if (block.empty() || block[0] < '0' || block[0] > '9')
        block = replace_all(to_string(viewer_.subject().launch.shape.block), "×", "x");
    int64_t threads = 0;
    const char* rest = std::from_chars(block.data(), block.data() + block.size(), threads).ptr;
    block = std::to_string(std::clamp<int64_t>(threads, 1 - step, 1 << 20) + step) + rest;
    rerun();
    was_nudged_ = true;
}

void Workbench::toggle_pin() {
    if (!run_ || (!has_launch() && !is_pinned())) return;
    const std::vector<Pinned> old = std::exchange(pinned_, {});
    if (old.empty()) pinned_.push_back({*run_, viewer_.page_number()});
    message_ = old.empty() ? say("window.pinned", "pinned: the next run is compared with it") : Message();
    show(viewer_.page_number());
}

void Workbench::save() {
    const std::string_view view = viewer_.state().view.name;
    Path path = fmt::format("warpwatch-{}.png", view);
    for (int copy = 2; exists(path); ++copy) path = fmt::format("warpwatch-{}-{}.png", view, copy);
    try {
        write_file(path, viewer_.slide());
        message_ = say("window.saved", "saved {file}", path);
    } catch (const Error& error) {
        error_ = error.message().text();
    }
}

void Workbench::go_to(std::string_view block, std::string_view thread) {
    try {
        viewer_.go_to(block, thread);
        message_ = {};
    } catch (const InputError& error) {
        message_ = error.message();
    }
}

std::string Workbench::command() const {
    const bool is_dark = &viewer_.theme() == &dark_theme();
    if (run_ && !has_launch()) return command_to_draw_timeline(run_->form, viewer_.state(), is_dark);
    std::vector<std::pair<LaunchForm, const Analysis*>> launches;
    for (size_t i = 0; run_ && i < viewer_.page().size(); ++i) {
        launches.emplace_back(i + 1 < viewer_.page().size() ? pinned_[i].run.form : run_->form, viewer_.page()[i]);
    }
    return command_to_draw(launches, viewer_.state(), is_dark);
}

std::string Workbench::title() const {
    std::string text = "warpwatch";
    if (has_launch()) {
        const Launch& launch = viewer_.page().back()->launch;
        const ViewState& state = viewer_.state();
        const std::string call = launch.kernel + to_string(launch.shape);
        const Phrase& view = view_of(state.view).label;
        text = viewer_.page().size() > 1 ? tr("warpwatch: {launch} compared: {view}", call, view)
                                         : tr("warpwatch: {launch}: {view}", call, view);
        if (state.block)
            text = tr("{title}, block {index}", text,
                      index_text(launch.shape.grid.index_of(*state.block), launch.shape.grid));
        if (const Progress progress = viewer_.progress(); progress.at)
            text = tr("{title}, {position}", text, progress.name());
        if (state.playhead || viewer_.is_playing())
            text = viewer_.is_playing() ? tr("{title} (playing)", text) : tr("{title} (paused)", text);
    }
    if (display.editor) text = printable(Path(form.target).filename().string()) + " · " + text;
    if (is_busy()) return tr("{title} (running)", text);
    return error_.empty() ? text : tr("{title} (failed)", text);
}

void Workbench::press(std::string_view key) {
    if (const View* view = view_for_key(key); view != nullptr && has_launch()) viewer_.show(view->id);
    if (const auto action = action_for(key)) perform(*action);
}

void Workbench::perform(Action action) {
    if (action == Action::quit && warns_of_drafts()) return;
    message_ = {};
    if (action == Action::clear && (display.help || display.opening || display.naming || !error_.empty())) {
        display.help = display.opening = display.naming = false;
        error_.clear();
        return;
    }
    switch (action) {
        case Action::more_threads: nudge(1); break;
        case Action::fewer_threads: nudge(-1); break;
        case Action::rerun: rerun(); break;
        case Action::cancel:
            message_ = is_busy() ? say("window.cancelled", "cancelled") : Message();
            maker_.cancel();
            break;
        case Action::pin: toggle_pin(); break;
        case Action::open: display.opening = !display.opening; break;
        case Action::editor: display.typing = display.editor = !display.editor; break;
        case Action::new_draft: start_draft(); break;
        case Action::save_draft:
            if (const Draft* edited = draft()) save_draft(edited->path());
            break;
        case Action::previous_lesson: step_lesson(-1); break;
        case Action::next_lesson: step_lesson(1); break;
        case Action::close_pane:
            lesson_.reset();
            said_.output.clear();
            break;
        case Action::next_language:
            speak(kLanguages[(&readers_language() - kLanguages.data() + 1) % kLanguages.size()]);
            break;
        case Action::go_to: display.going_to = display.side_panel = true; break;
        case Action::side_panel: display.side_panel = !display.side_panel; break;
        case Action::present:
            display.presenting = !display.presenting;
            display.side_panel = !display.presenting;
            break;
        case Action::help: display.help = !display.help; break;
        case Action::quit: display.quitting = true; break;
        case Action::save:
            if (has_figure()) save();
            break;
        case Action::copy_command:
            if (!has_figure()) break;
            display.clipboard = command();
            message_ = form.draft
                           ? say("window.copied-unsaved", "copied the command, which needs your edits to be saved")
                           : say("window.copied", "copied the command");
            break;
        default:
            if (has_figure()) viewer_.perform(action);
    }
}

}  // namespace ww::viz
