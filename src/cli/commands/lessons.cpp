#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/display.hpp"
#include "cli/output.hpp"
#include "course/course.hpp"

namespace ww::cli {

int execute_lessons(const Options& options) {
    const std::string& file = options.outputs.front();
    if (extension_of(file) == ".pdf") {
        check_figure_options(options.figure, file);
        write_deck(course::shipped(), options.figure, file);
        return kDone;
    }
    if (extension_of(file) != ".ipynb")
        reject(say("output.not-for-lessons", "cannot write {file}: the lessons' name must end in .pdf or .ipynb",
                   file));
    write_file(file, course::notebook_of(course::shipped()));
    log_written(file);
    return kDone;
}

}  // namespace ww::cli
