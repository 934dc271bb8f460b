// What stands in for cli/drawing in a build without graphics.
#include "base/error.hpp"
#include "cli/display.hpp"

namespace ww::cli {
namespace {

[[noreturn]] void cannot_draw() {
    fail(
        say("figure.no-graphics",
            "this warpwatch was built without graphics. Save a capture with -o FILE.wwcap, and draw it with a full "
            "build."));
}

}  // namespace

bool can_draw() { return false; }
bool can_open_window() { return false; }
std::vector<std::string> view_names() { return {}; }
void check_figure_options(const FigureOptions& /*options*/, const std::string& file) {
    if (!file.empty()) cannot_draw();
}
void write_figure(const Runs& /*runs*/, const FigureOptions& /*options*/, const Path& /*file*/) { cannot_draw(); }
bool write_without_launch(const Capture& /*capture*/, const FigureOptions& /*options*/, const Path& /*file*/) {
    cannot_draw();
}
void write_chart(const Sweep& /*sweep*/, const FigureOptions& /*options*/, const Path& /*file*/) { cannot_draw(); }
void write_deck(const course::Course& /*course*/, const FigureOptions& /*options*/, const Path& /*file*/) {
    cannot_draw();
}
void open_window(const std::vector<WindowRun>& /*runs*/, size_t /*launch*/, const FigureOptions& /*options*/) {
    cannot_draw();
}
std::vector<std::string> fonts_to_install() { return {}; }

}  // namespace ww::cli
