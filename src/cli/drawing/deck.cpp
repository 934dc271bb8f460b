#include "base/text.hpp"
#include "cli/drawing/figure_options.hpp"
#include "cli/drawing/lesson_steps.hpp"
#include "cli/drawing/missing_fonts.hpp"
#include "cli/launch_choice.hpp"
#include "cli/output.hpp"
#include "paint/formats.hpp"
#include "record/recorder.hpp"
#include "views/sweep_chart.hpp"
#include "views/text_page.hpp"

namespace ww::cli {
namespace {

viz::TextPage question_of(const course::Lesson& lesson) {
    viz::TextPage page{.heading = course::plain_text(lesson.title)};
    for (const std::string& paragraph : lesson.paragraphs) page.paragraphs.push_back(course::plain_text(paragraph));
    for (const std::vector<std::string>& words : lesson.commands)
        page.commands.push_back("warpwatch " + shell_line(words) + " -o figure.png");
    return page;
}

}  // namespace

void write_deck(const course::Course& course, const FigureOptions& options, const Path& file) {
    const viz::Typesetter typesetter;
    viz::Canvas canvas = canvas_from(options);
    canvas.is_slide = true;
    Loaded loaded;
    std::vector<std::function<viz::Scene()>> pages;
    const auto add_words = [&](viz::TextPage page) {
        pages.emplace_back([&, page = std::move(page)] { return viz::make_text_page(page, canvas, typesetter); });
    };
    add_words(
        {.heading = course::plain_text(course.title), .paragraphs = {course::plain_text(course.introduction)}});
    for (const course::Lesson& lesson : course.lessons) {
        add_words(question_of(lesson));
        for (const auto& command : lesson.commands) {
            const Exhibit exhibit = exhibit_for(command);
            if (exhibit.sweep) {
                pages.emplace_back(
                    [&, sweep = *exhibit.sweep] { return viz::make_sweep_chart(sweep, "", canvas, typesetter); });
                continue;
            }
            Runs runs;
            for (const Request& request : exhibit.runs) {
                const Capture& capture = loaded.add(
                    extension_of(request.target) == ".wwcap" ? open_capture(request.target) : record(request));
                runs.push_back(loaded.analyse(capture, 0));
            }
            // A scene refers to its state, which the page keeps.
            pages.emplace_back(
                [&, runs, state = still_for(runs, exhibit.figure, views_from(exhibit.figure).front())] {
                    return viz::make_figure(runs, state, canvas, typesetter);
                });
        }
    }
    warn_of_missing_fonts(pages.front()(), typesetter);
    write_file(file, viz::encode_pdf(pages.size(), [&](size_t page) { return pages[page](); }, typesetter));
    log_written(file);
}

}  // namespace ww::cli
