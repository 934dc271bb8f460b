#pragma once

#include "base/file_watch.hpp"
#include "window/draft.hpp"
#include "window/viewer.hpp"

namespace ww::viz {

/// All that the window does, apart from drawing controls and hearing from SDL: making runs, and keeping the viewer
/// on the latest good one.
class Workbench {
public:
    /// What the controls show, or are asked to do once.
    struct Display {
        bool help = false;
        bool side_panel = true;
        bool editor = false;
        bool typing = false;  ///< the editor is to take the keyboard
        bool naming = false;  ///< a file to save the draft in is being asked for
        bool presenting = false;
        bool opening = false;
        bool going_to = false;
        bool quitting = false;
        std::string clipboard;
    };

    /// `wake` is called on other threads when poll() has something to do.
    Workbench(Services services, ViewState state, const Theme& theme, std::function<void()> wake);

    /// Shows runs that are already made: a capture's launches from number `launch` on, or with `compared`, one
    /// launch of each side by side.
    void adopt(std::vector<Run> runs, size_t launch, bool compared);
    /// Starts afresh on a gallery kernel or a file.
    void open(const std::string& target);
    void rerun();
    /// Any others of `run`, as they would be typed. Runs with them.
    void set_options(std::string_view typed);
    /// Takes in finished runs and saved files.
    void poll();

    void press(std::string_view key);
    void perform(Action action);
    void go_to(std::string_view block, std::string_view thread);
    void speak(const Language& language);

    // workbench_drafts.cpp
    /// The target's text; null if it has none, as a capture does not.
    Draft* draft();
    /// Changes whenever that text does, other than by typing.
    uint64_t draft_edition() const { return draft_edition_; }
    void save_draft(const Path& file);

    // workbench_lessons.cpp
    const std::vector<LessonStep>& lessons();
    void open_lesson(size_t step);
    /// Null if none is open.
    const LessonStep* lesson();

    bool has_figure() const { return viewer_.has_figure(); }
    bool has_launch() const { return !viewer_.pages().empty(); }
    bool shows_program() const { return run_ && run_->capture->is_program; }
    Viewer& viewer() { return viewer_; }
    const Services& services() const { return services_; }
    bool is_busy() const { return maker_.is_busy(); }
    bool is_pinned() const { return !pinned_.empty(); }
    /// Why the latest run failed, or a warning about it.
    const std::string& error() const { return error_; }
    const Message& message() const { return message_; }
    /// What the latest run printed, and its mistakes by line.
    const Transcript& said() const { return said_; }
    std::string title() const;
    std::string command() const;

    LaunchForm form;
    Display display;

private:
    /// One launch of a run.
    struct Pinned {
        Run run;
        size_t launch = 0;
    };

    void show(size_t launch);
    void watch_sources();
    void nudge(int step);
    void toggle_pin();
    void save();
    void take(std::vector<Run> runs);
    bool follow_suggestion();
    void start_draft();
    void reread_draft();
    bool warns_of_drafts();
    void step_lesson(int step);

    Services services_;
    std::function<void()> wake_;
    std::optional<Run> run_;
    std::vector<Pinned> pinned_;
    Viewer viewer_;
    std::string error_;
    Message message_;
    Transcript said_;
    bool was_nudged_ = false;
    LaunchForm guessed_;                                  ///< what was filled in for the user, and for which draft
    std::map<std::string, std::optional<Draft>> drafts_;  ///< by target
    uint64_t draft_edition_ = 0;
    std::vector<LessonStep> lessons_;
    std::optional<size_t> lesson_;
    bool is_lesson_coming_ = false;
    bool are_pins_a_lessons_ = false;
    std::atomic<bool> saved_ = false;
    std::optional<FileWatch> watch_;
    RunMaker maker_;
};

}  // namespace ww::viz
