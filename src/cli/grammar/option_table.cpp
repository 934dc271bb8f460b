#include "cli/grammar/option_table.hpp"

#include <algorithm>

#include "analysis/findings/kinds.hpp"
#include "cli/display.hpp"
#include "export/tables.hpp"
#include "request/option_table.hpp"

namespace ww::cli {
namespace {

/// An option that is about what to do with a recording. Those that change one are in request/option_table.cpp.
struct OptionRow {
    Usage usage;
    Field (*field)(Options&) = nullptr;
    CommandSet commands;
    Section section = Section::general;
    Times times = Times::at_most_once;
};

Words finding_kind_names() {
    Words names;
    for (const FindingKind& kind : kFindingKinds) names.emplace_back(kind.name);
    return names;
}

CommandSet commands_with(const RequestOption& row) {
    if (row.topic == RequestOption::Topic::results) return {"run"};
    // A sweep keeps no capture to hold them.
    if (row.name() == "--values") return {"run", "compare", "open-spool"};
    return {"run", "compare", "sweep", "open-spool"};
}

namespace rows {

using enum Section;
using enum Times;

template <auto Member>
constexpr auto of_figure = field<&Options::figure, Member>;

constexpr CommandSet kAnimating{"run", "compare", "render"};
constexpr CommandSet kWithViews{"run", "compare", "render", "view"};
constexpr CommandSet kWithPages{"run", "compare", "render", "view", "sweep"};
constexpr Phrase kLaunchHelp = phrase("Which of a program's launches: its number, or its kernel");

// clang-format off
constexpr auto kAll = std::to_array<OptionRow>({
    {{"-v,--verbose", "", phrase("Say more about each step")},
     field<&Options::verbose>, {""}},
    {{"-q,--quiet", "", phrase("Log only warnings and errors")},
     field<&Options::quiet>, {""}},
    {{"--lang", "en|zh-CN|zh-TW", phrase("The language of figures and messages; by default the locale's")},
     field<&Options::language>, {""}, general, any},
    {{"--captures", "", phrase("List the captures from a real GPU that come with warpwatch")},
     field<&Options::captures>, {"list"}},
    {{"--format", "perfetto|csv", phrase("By default, as the file's name suggests")},
     field<&Options::format>, {"export"}},
    {{"--table", "TABLE", phrase("For CSV: {first} (the default), {rest} or all"), table_names, "all"},
     field<&Options::table>, {"export"}},
    {{"--show-thread,--thread", "INDEX", phrase("Print what that thread did, line by line: 5 or 2,1")},
     of_figure<&FigureOptions::thread>, {"report"}},
    {{"--show-block", "INDEX", phrase("The block of that thread; by default, the first that has values")},
     of_figure<&FigureOptions::block>, {"report"}},

    {{"-o,--output", "FILE.wwcap", phrase("Save the capture, or the figure if it is named as one")},
     field<&Options::outputs>, {"run"}, general, any},
    {{"-o,--output", "FILE.wwcap", phrase("Save the captures, once for each run; or the figure if it is named as one")},
     field<&Options::outputs>, {"compare"}, general, any},
    {{"-o,--output", "FILE", phrase("A chart (.png, .svg, .pdf) or the numbers (.csv, .json)")},
     field<&Options::outputs>, {"sweep"}, general, any},
    {{"-o,--output", "FILE", phrase("The file, or - for stdout")},
     field<&Options::outputs>, {"export"}, general, once},
    {{"-o,--output", "FILE", phrase("The slides, .pdf, or a notebook, .ipynb")},
     field<&Options::outputs>, {"lessons"}, general, once},
    {{"-o,--output", "FILE", phrase("The figure: .png, .svg, .pdf or .gif")},
     field<&Options::png>, {"render"}, general, once},
    {{"--png,--figure", "FILE", phrase("Save the figure: .png, .svg, .pdf or .gif")},
     field<&Options::png>, {"run", "compare"}},
    {{"--png,--figure", "FILE", phrase("The same as -o")},
     field<&Options::png>, {"sweep"}},
    {{"--no-window", "", phrase("Never open the window")},
     field<&Options::no_window>, {"run", "compare"}},
    {{"--no-window", "", phrase("Accepted as for run; a sweep has no window")},
     field<&Options::no_window>, {"sweep"}},
    {{"--no-summary", "", phrase("Print only what the kernel or the program prints")},
     field<&Options::no_summary>, {"run"}},
    {{"--json", "", phrase("Print the result as JSON")},
     field<&Options::json>, {"run", "compare", "sweep", "report"}},
    {{"--fail-on", "KIND", phrase("Exit with status 3 on these findings: kinds joined by commas, or 'wrong', 'slow' or 'any'"),
      finding_kind_names, "wrong|slow|any"},
     field<&Options::fail_on>, {"run", "compare", "report"}, general, any},

    {{"--show-launch", "LAUNCH", kLaunchHelp},
     field<&Options::launches>, {"run", "compare"}, figure, any},
    {{"--show-launch,--launch", "LAUNCH", kLaunchHelp},
     field<&Options::launches>, {"view", "render", "report", "export"}, figure, any},
    {{"--view", "VIEW", phrase("{choices}; a list; or all"), view_names, "all"},
     of_figure<&FigureOptions::view>, kWithViews, figure},
    {{"--show-block", "INDEX", phrase("The block to show: 5 or 2,1")},
     of_figure<&FigureOptions::block>, kWithViews, figure},
    {{"--show-warp", "NUMBER", phrase("The warp of that block")},
     of_figure<&FigureOptions::warp>, kWithViews, figure},
    {{"--show-thread", "INDEX", phrase("The thread of that block")},
     of_figure<&FigureOptions::thread>, kWithViews, figure},
    {{"--show-line", "NUMBER", phrase("The source line whose access the memory and banks views show")},
     of_figure<&FigureOptions::line>, kWithViews, figure},
    {{"--show-buffer", "NAME", phrase("The buffer or shared array to show")},
     of_figure<&FigureOptions::buffer>, kWithViews, figure},
    {{"--shape", "NAME=RxC", phrase("Draw that buffer as a matrix of R rows and C columns")},
     of_figure<&FigureOptions::shapes>, kWithViews, figure, any},
    {{"--show-step", "NUMBER", phrase("The step of that warp for the step view, from 1")},
     of_figure<&FigureOptions::step>, kWithViews, figure},
    {{"--show-phase", "NUMBER", phrase("The phase between barriers for the data view, from 1")},
     of_figure<&FigureOptions::phase>, kWithViews, figure},
    {{"--show-cell", "'NAME[INDEX]'", phrase("The cell whose history the data view tells")},
     of_figure<&FigureOptions::cell>, kWithViews, figure},
    {{"--time", "FROM..TO", phrase("The time to show or to animate: 1.5..3us or 200..900cycles")},
     of_figure<&FigureOptions::period>, kWithViews, figure},
    {{"--zoom", "FROM..TO", phrase("The part of the time axis to show, in percent")},
     of_figure<&FigureOptions::time>, kWithViews, figure},
    {{"--zoom-rows", "FROM..TO", phrase("The part of the timeline's or the grid's height, likewise")},
     of_figure<&FigureOptions::rows>, kWithViews, figure},
    {{"--show-sm", "ID", phrase("The SM to highlight")},
     of_figure<&FigureOptions::sm>, kWithViews, figure},
    {{"--at", "TIME", phrase("Put the playhead there: 1.5us, or 40%")},
     of_figure<&FigureOptions::at>, kWithViews, figure},
    {{"--sms-shown", "FIRST..LAST", phrase("The SMs that the timeline shows")},
     of_figure<&FigureOptions::sms>, kWithViews, figure},
    {{"--color", "auto|warp|sm|start", phrase("What colours the grid")},
     of_figure<&FigureOptions::color>, kWithViews, figure},
    {{"--code", "", phrase("Show the source beside the picture, with its lines in the same colours")},
     of_figure<&FigureOptions::code>, kWithViews, figure},

    {{"--style", "full|slide", phrase("A slide has one idea, large, and no side columns")},
     of_figure<&FigureOptions::style>, kWithPages, figure},
    {{"--theme", "light|dark|transparent", phrase("The colour scheme")},
     of_figure<&FigureOptions::theme>, {"run", "compare", "render", "view", "sweep", "lessons"}, figure},
    {{"--transparent", "", phrase("Leave out either theme's background")},
     of_figure<&FigureOptions::transparent>, kWithPages, figure},
    {{"--size", "WxH", phrase("In pixels ({usual}), or 16:9, 16:10 or 4:3"), nullptr, "16:9|16:10|4:3"},
     of_figure<&FigureOptions::size>, kWithPages, figure},
    {{"--scale", "FACTOR", phrase("Multiply the size, as 2 does for a 4K screen")},
     of_figure<&FigureOptions::scale>, kWithPages, figure},
    {{"--title", "TEXT", phrase("In place of the computed title")},
     of_figure<&FigureOptions::title>, kWithPages, figure},

    {{"--frames", "COUNT|events", phrase("Play it in that many numbered files, pages or GIF frames")},
     of_figure<&FigureOptions::frames>, kAnimating, figure},
    {{"--seconds", "SECONDS", phrase("How long a GIF plays ({usual})")},
     of_figure<&FigureOptions::seconds>, kAnimating, figure},
});
// clang-format on

}  // namespace rows

template <class Owner>
std::string default_of(Field (*place)(Owner&)) {
    Owner untouched;
    const Words words = words_in(place(untouched));
    return words.empty() ? "" : words.front();
}

Option option_from(const OptionRow& row) {
    return {row.usage, row.section, row.times, default_of(row.field),
            [&row](const std::string& typed, Options& options) { assign(row.field(options), typed); }};
}

Section section_for(RequestOption::Topic topic) {
    if (topic == RequestOption::Topic::results) return Section::general;
    return topic == RequestOption::Topic::building ? Section::building : Section::recording;
}

Option option_from(const RequestOption& row) {
    const auto take = [&row](const std::string& typed, Options& options) {
        if (row.repeats == RequestOption::Repeats::adds_up) return row.apply(typed, options.common);
        options.recording[std::string(row.name())].push_back(typed);
    };
    return {row.usage, section_for(row.topic), Times::any, default_of(row.field), take};
}

}  // namespace

std::vector<Option> options_of(const Subcommand& command) {
    std::vector<Option> options;
    for (const RequestOption& row : request_options()) {
        if (commands_with(row).contains(command)) options.push_back(option_from(row));
    }
    for (const OptionRow& row : rows::kAll) {
        if (row.commands.contains(command)) options.push_back(option_from(row));
    }
    std::ranges::stable_sort(options, {}, &Option::section);
    return options;
}

}  // namespace ww::cli
