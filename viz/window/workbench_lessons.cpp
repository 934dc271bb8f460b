// The lessons, in the workbench.
#include <algorithm>

#include "window/workbench.hpp"

namespace ww::viz {

const std::vector<LessonStep>& Workbench::lessons() {
    if (lessons_.empty()) lessons_ = services_.lessons();
    return lessons_;
}

const LessonStep* Workbench::lesson() {
    const std::optional<size_t> step = lesson_;
    return step ? &lessons().at(*step) : nullptr;
}

void Workbench::open_lesson(size_t step) {
    const LessonStep& chosen = lessons().at(step);
    lesson_ = step;
    message_ = {};
    error_.clear();
    said_ = {};
    is_lesson_coming_ = !chosen.sweep;
    was_nudged_ = false;
    display.side_panel = display.editor = false;
    if (chosen.sweep) {
        maker_.cancel();
        return viewer_.show_chart(*chosen.sweep);
    }
    form = chosen.forms.back();
    ++draft_edition_;
    watch_.reset();
    maker_.start(chosen.forms);
}

void Workbench::step_lesson(int step) {
    const ptrdiff_t next = lesson_ ? static_cast<ptrdiff_t>(*lesson_) + step : 0;
    open_lesson(static_cast<size_t>(std::clamp<ptrdiff_t>(next, 0, std::ssize(lessons()) - 1)));
}

}  // namespace ww::viz
