#pragma once

#include <deque>

#include "analysis/analysis.hpp"
#include "cli/display.hpp"

namespace ww::cli {

/// Captures and their analyses, at addresses that stay put.
class Loaded {
public:
    const Capture& add(Capture capture) { return captures_.emplace_back(std::move(capture)); }
    const Analysis* analyse(const Capture& capture, size_t launch);
    Runs analyse_all(const Capture& capture);
    /// The launch that the first of `choices` names, or without one, all.
    Runs analyse_chosen(const Capture& capture, const std::vector<std::string>& choices);
    /// Like choose_launch(), but with no choice it is the one with the leading `wrong` finding, if any has one.
    size_t choose_shown(const Capture& capture, const std::string& choice);

private:
    std::deque<Capture> captures_;
    std::deque<Analysis> analyses_;
};

/// The names of the captures that come with warpwatch.
std::vector<std::string> shipped_captures();

/// `name` if there is such a file. Otherwise NAME and captures/FILE stand for a shipped capture or sweep.
std::string locate_capture(const std::string& name);

/// Does so for each of a command's targets that could be one. A gallery kernel of that name comes first.
void locate_targets(Options& options);

/// A file's capture, which knows the file's name.
Capture open_capture(const std::string& file);

/// The launch that `choice` names, by its number or its kernel; the first if `choice` is empty.
/// Throws InputError, listing the launches, if there is no such one.
size_t choose_launch(const Capture& capture, const std::string& choice);

}  // namespace ww::cli
