// The only file that sees CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/log.hpp"
#include "cli/completion.hpp"
#include "cli/options.hpp"

namespace ww::cli {
namespace {

void add_recording_options(CLI::App& command, Options& options) {
    const auto add = [&](const std::string& name, const std::string& value, const std::string& help) {
        const auto note = [&options, name](const std::vector<std::string>& texts) {
            options.recording[name] = texts;
            return true;
        };
        command.add_option(name, note, help)->type_name(value)->take_all()->group("Recording");
    };
    add("--grid", "SHAPE", "Blocks in the grid: 4, 4x2 or dim3(4, 2, 2)");
    add("--block", "SHAPE", "Threads in a block");
    add("--launch", "'<<<G, B>>>'", "Grid, block and shared bytes as CUDA writes them");
    add("--n", "COUNT", "Problem size: 1000, 1e6, 1M or 1<<20. Without --grid, the grid covers it");
    add("--cover", "X,Y,Z", "The extent that the grid must cover, if it is not n");
    add("--shared", "BYTES", "Dynamic shared memory");
    add("--kernel", "NAME", "Which of the file's kernels to run, or of a program's to record");
    add("--keep", "COUNT", "A program's launches to record of each kernel and shape (3)");
    add("-D", "NAME[=VALUE]", "Define a macro");
    add("--arg", "NAME=SPEC", "A scalar (alpha=2) or a buffer (a=f32[n]:random)");
    const auto add_flag = [&](const std::string& name, const std::string& help) {
        command.add_flag_callback(
                   name, [&options, name] { options.recording[name] = {"yes"}; }, help)
            ->group("Recording");
    };
    add_flag("--as-written", "Compile without optimizing, so that every branch of the source stays");
    add("--backend", "auto|gpu|sim", "Where to run; auto takes the GPU if there is one");
    add("--gpu", "NUMBER", "Which GPU (0)");
    add("--device", "PROFILE", "Simulate h100, h200, a100, rtx4090, t4, toy or a .json file");
    add("--sms", "COUNT", "Give the simulated GPU (by default the toy) this many SMs");
    add("--blocks-per-sm", "COUNT", "And room for this many blocks on each");
    add_flag("--whole", "Simulate every block of a large launch");
    add("--probes", "LEVEL", "auto, schedule, barriers, branches or memory");
    add("--buffer", "BYTES", "Room for events (1G)");
    add("--repeats", "COUNT", "Timed runs on a GPU (15)");
    add("--timeout", "SECONDS", "Stop a kernel that runs longer (30)");
}

void add_build_options(CLI::App& command, Options& options) {
    const auto add = [&](const std::string& name, const std::string& value, const std::string& help, auto& list,
                         const std::string& prefix = "") {
        const auto note = [&list, prefix](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) list.emplace_back(prefix + text);
            return true;
        };
        command.add_option(name, note, help)->type_name(value)->take_all()->group("Building");
    };
    add("--source", "FILE", "Another source file of the program", options.sources);
    add("-I", "DIR", "Look for headers there", options.flags.include_directories);
    add("-L", "DIR", "Look for libraries there", options.flags.library_directories);
    add("-l", "NAME", "Link a library", options.flags.others, "-l");
    add("--nvcc", "FLAGS", "Other compiler flags, as in --nvcc=-std=c++20", options.flags.others);
}

void add_fail_option(CLI::App& command, Options& options) {
    command
        .add_option("--fail-on", options.fail_on,
                    "Exit with status 3 on these findings: kinds joined by commas, or 'wrong' or 'any'")
        ->type_name("KIND")
        ->delimiter(',')
        ->allow_extra_args(false);
}

void add_launch_option(CLI::App& command, Options& options, const std::string& names) {
    command.add_option(names, options.launches, "Which of a program's launches: its number, or its kernel")
        ->type_name("LAUNCH")
        ->allow_extra_args(false)
        ->group("Figure");
}

void add_figure_option(CLI::App& command, const std::string& name, std::string& value, const std::string& type,
                       const std::string& help) {
    command.add_option(name, value, help)->type_name(type)->group("Figure");
}

void add_page_options(CLI::App& command, FigureOptions& figure) {
    add_figure_option(command, "--theme", figure.theme, "light|dark|transparent", "The colour scheme");
    command.add_flag("--transparent", figure.transparent, "Leave out either theme's background")->group("Figure");
    add_figure_option(command, "--size", figure.size, "WxH", "In pixels (1920x1080), or 16:9, 16:10 or 4:3");
    add_figure_option(command, "--scale", figure.scale, "FACTOR", "Multiply the size, as 2 does for a 4K screen");
    add_figure_option(command, "--title", figure.title, "TEXT", "In place of the computed title");
}

void add_figure_options(CLI::App& command, FigureOptions& figure) {
    const auto add = [&](const std::string& name, std::string& value, const std::string& type,
                         const std::string& help) { add_figure_option(command, name, value, type, help); };
    add("--view", figure.view, "VIEW",
        "overview, grid, timeline, lanes, barriers, occupancy, index, memory, banks or chip; a list; or all");
    add("--show-block", figure.block, "INDEX", "The block to show: 5 or 2,1");
    add("--show-warp", figure.warp, "NUMBER", "The warp of that block");
    add("--show-thread", figure.thread, "INDEX", "The thread of that block");
    add("--show-line", figure.line, "NUMBER", "The source line whose access the memory and banks views show");
    add("--show-buffer", figure.buffer, "NAME", "The buffer or shared array to show");
    add("--time", figure.period, "FROM..TO", "The time to show or to animate: 1.5..3us or 200..900cycles");
    add("--zoom", figure.time, "FROM..TO", "The part of the time axis to show, in percent");
    add("--zoom-rows", figure.rows, "FROM..TO", "The part of the timeline's or the grid's height, likewise");
    add("--show-sm", figure.sm, "ID", "The SM to highlight");
    add("--at", figure.at, "TIME", "Put the playhead there: 1.5us, or 40%");
    add("--sms-shown", figure.sms, "FIRST..LAST", "The SMs that the timeline shows");
    add("--color", figure.color, "auto|warp|sm|start", "What colours the grid");
    add_page_options(command, figure);
    if (command.get_name() == "view") return;
    add("--frames", figure.frames, "COUNT|events", "Play it in that many numbered files, pages or GIF frames");
    add("--seconds", figure.seconds, "SECONDS", "How long a GIF plays (6)");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, const std::string& example) {
    return *app.add_subcommand(name, help)->fallthrough()->footer("Example:\n  warpwatch " + name + " " + example);
}

void add_recording_commands(CLI::App& app, Options& options) {
    CLI::App& run = add_command(app, "run", "Record a launch and show it",
                                "vector_add --launch '<<<3, 4>>>' --n 10 --view grid --png grid.png");
    CLI::App& compare = add_command(app, "compare", "Put two to four runs side by side",
                                    "fma --block 32 --block 33 --png compare.png");
    run.add_option(
           "TARGET", options.targets,
           "A gallery name, a .ptx file, or a .cu file and the program's other sources. Its arguments go after --")
        ->required();
    run.add_option("--save", options.saves, "Save a buffer after the launch")
        ->type_name("NAME=FILE.npy")
        ->allow_extra_args(false);
    compare.add_option("TARGET", options.targets, "Targets or captures; or one target, and an option given twice")
        ->required();
    run.add_option("-o,--output", options.outputs, "Save the capture, or the figure if it is named as one")
        ->type_name("FILE.wwcap")
        ->allow_extra_args(false);
    compare
        .add_option("-o,--output", options.outputs,
                    "Save the captures, once for each run; or the figure if it is named as one")
        ->type_name("FILE.wwcap")
        ->allow_extra_args(false);
    for (CLI::App* command : {&run, &compare}) {
        command->add_option("--png,--figure", options.png, "Save the figure: .png, .svg, .pdf or .gif")
            ->type_name("FILE");
        command->add_flag("--no-window", options.no_window, "Never open the window");
        command->add_flag("--json", options.json, "Print the result as JSON");
        add_recording_options(*command, options);
        add_fail_option(*command, options);
        add_build_options(*command, options);
        add_launch_option(*command, options, "--show-launch");
        add_figure_options(*command, options.figure);
    }
}

void add_sweep_command(CLI::App& app, Options& options) {
    CLI::App& sweep =
        add_command(app, "sweep", "Chart a launch against its block size, grid size, n or shared memory",
                    "fma --block 1..256 -o sawtooth.png -o sawtooth.csv\n"
                    "  warpwatch sweep fma --block 1024 --grid 1..800\n"
                    "  warpwatch sweep image_rows --block 8x8,16x16,32x8\n"
                    "A range may have a step, as 32..1024:32, or a factor, as 1..1M:x2.");
    sweep.add_option("TARGET", options.targets, "A gallery name, a .cu or .ptx file of kernels, or a saved sweep")
        ->required()
        ->expected(1);
    sweep.add_option("-o,--output", options.outputs, "A chart (.png, .svg, .pdf) or the numbers (.csv, .json)")
        ->type_name("FILE")
        ->allow_extra_args(false);
    sweep.add_option("--png,--figure", options.png, "The same as -o")->type_name("FILE");
    sweep.add_flag("--no-window", options.no_window, "Accepted as for run; a sweep has no window");
    sweep.add_flag("--json", options.json, "Print the result as JSON");
    add_recording_options(sweep, options);
    add_build_options(sweep, options);
    add_page_options(sweep, options.figure);
}

/// With `run` and `compare`, -o names a capture unless the name is a figure's.
void sort_outputs(Options& options) {
    for (const std::string& output : std::exchange(options.outputs, {})) {
        if (is_figure_name(output) && !options.png.empty())
            reject("one figure can be saved at a time, not both {} and {}", options.png, output);
        (is_figure_name(output) ? options.png : options.outputs.emplace_back()) = output;
    }
}

void add_capture_commands(CLI::App& app, Options& options) {
    CLI::App& view = add_command(app, "view", "Open a capture in the window", "captures/fma_33.wwcap");
    CLI::App& render = add_command(app, "render", "Draw a capture into a file",
                                   "captures/straggler.wwcap --view barriers -o slide.png");
    CLI::App& report =
        add_command(app, "report", "Print a capture's numbers and findings", "captures/fma_33.wwcap --json");
    CLI::App& exporter = add_command(app, "export", "Write a capture as a Perfetto trace or as CSV",
                                     "captures/straggler.wwcap --format csv --table barriers -o waits.csv");
    for (CLI::App* command : {&view, &render, &report, &exporter}) {
        command->add_option("CAPTURE", options.targets, "A .wwcap file")->required()->expected(1);
        add_launch_option(*command, options, "--show-launch,--launch");
    }
    exporter.add_option("--format", options.format, "By default, as the file's name suggests")
        ->type_name("perfetto|csv");
    exporter.add_option("--table", options.table, "For CSV: threads (the default), warps, blocks, barriers or all")
        ->type_name("TABLE");
    exporter.add_option("-o,--output", options.outputs, "The file, or - for stdout")
        ->type_name("FILE")
        ->required()
        ->expected(1);
    for (CLI::App* command : {&view, &render}) add_figure_options(*command, options.figure);
    render.add_option("-o,--output", options.png, "The figure: .png, .svg, .pdf or .gif")
        ->type_name("FILE")
        ->required();
    add_fail_option(report, options);
    report.add_flag("--json", options.json, "As JSON");
}

void declare_commands(CLI::App& app, Options& options) {
    app.set_version_flag("--version", "warpwatch " WARPWATCH_VERSION);
    app.add_flag_callback(
        "-v,--verbose", [] { log::set_threshold(log::Level::debug); }, "Say more about each step");
    app.add_flag_callback(
        "-q,--quiet", [] { log::set_threshold(log::Level::warning); }, "Log only warnings and errors");
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    add_recording_commands(app, options);
    add_sweep_command(app, options);
    add_capture_commands(app, options);
    add_command(app, "list", "List the gallery", "--captures")
        .add_flag("--captures", options.captures, "List the captures from a real GPU that come with warpwatch");
    add_command(app, "complete", "For shells: what the last word after -- may become", "-- run vec").group("");
    add_command(app, "doctor", "Say what is present and what to install", "");
    app.footer(
        "With no command, it opens a window to play in. `warpwatch COMMAND --help` has a command's options.\n"
        "Examples:\n"
        "  warpwatch compare fma --block 32 --block 33\n"
        "  warpwatch run vector_add --launch '<<<3, 4>>>' --n 10 --view grid -o grid.svg\n"
        "  warpwatch run my_program.cu -- its arguments\n"
        "  warpwatch render captures/straggler.wwcap --view all -o slides.pdf");
}

}  // namespace

Grammar command_grammar() {
    Options unused;
    CLI::App app;
    declare_commands(app, unused);
    std::vector<CLI::App*> commands =
        app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
    commands.push_back(&app);
    Grammar grammar;
    for (const CLI::App* command : commands) {
        for (const CLI::Option* option : command->get_options()) {
            auto& types = grammar[command->get_name()];
            const std::string type = option->get_expected_min() == 0 ? "" : option->get_type_name();
            for (const std::string& name : option->get_lnames()) types["--" + name] = type;
            for (const std::string& name : option->get_snames()) types["-" + name] = type;
        }
    }
    return grammar;
}

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
    Options options;
    CLI::App app("warpwatch shows how the threads of a CUDA launch really ran.", "warpwatch");
    declare_commands(app, options);
    const auto* const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) options.program_arguments.assign(dashes + 1, argv + argc);
    try {
        app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        reject("{}. See `warpwatch {}--help`.", error.what(), chosen.empty() ? "" : chosen[0]->get_name() + " ");
    }
    if (app.get_subcommands().empty()) return options;
    options.command = app.get_subcommands()[0]->get_name();
    if (options.command == "run" || options.command == "compare") sort_outputs(options);
    if (options.command == "run") {
        options.sources.insert(options.sources.begin(), options.targets.begin() + 1, options.targets.end());
        options.targets.resize(1);
    }
    if (options.command != "compare" && options.launches.size() > 1)
        reject("one launch can be shown at a time. To see several side by side, use `warpwatch compare`.");
    return options;
}

}  // namespace ww::cli
