#pragma once

#include "analysis/sweep.hpp"
#include "base/catalogue.hpp"
#include "base/files.hpp"
#include "views/view_state.hpp"
#include "window/runs.hpp"

namespace ww::viz {

/// One figure of a lesson.
struct LessonStep {
    std::string title;
    std::string text;
    std::vector<LaunchForm> forms;  ///< or none, for a sweep
    std::function<ViewState(const std::vector<const Analysis*>&)> state;
    std::optional<Sweep> sweep;
};

/// What a target is made from.
struct TargetSource {
    SourceFile file;
    Path path;  ///< to save it in; empty for the gallery's, which are not the user's to change
};

/// What the window needs from the recording half.
struct Services {
    Record record;
    Words gallery;
    Words devices;
    /// Throws Error if the target is no text.
    std::function<TargetSource(const LaunchForm&)> source;
    std::function<std::vector<LessonStep>()> lessons;  ///< in the reader's language
    std::function<void(const Language&)> speak;
};

}  // namespace ww::viz
