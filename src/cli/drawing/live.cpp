#include "cli/drawing/live.hpp"

#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/drawing/figure_options.hpp"
#include "cli/drawing/lesson_steps.hpp"
#include "cli/language.hpp"
#include "cli/launch_choice.hpp"
#include "compile/diagnosis.hpp"
#include "request/open_choice.hpp"
#include "sim/profile.hpp"
#include "target/gallery.hpp"

namespace ww::cli {
namespace {

constexpr size_t kLongestShown = 20'000;

/// The end of it, which is where a program says what went wrong.
std::string shown_part_of(const Path& file) {
    if (!exists(file)) return "";
    std::ifstream stream(file);
    const uint64_t size = file_size(file);
    stream.seekg(static_cast<std::streamoff>(size - std::min<uint64_t>(size, kLongestShown)));
    return (size > kLongestShown ? "…" : "") +
           printable(trim(std::string(std::istreambuf_iterator<char>(stream), {})));
}

viz::Complaints complaints_in(const std::string& error, const std::string& file) {
    viz::Complaints complaints;
    for (const std::string_view line : split(error, '\n')) {
        for (const uint32_t number : compile::lines_blamed(line, file))
            complaints.try_emplace(number, trim(line.substr(std::min(line.find(' ', file.size()), line.size()))));
    }
    return complaints;
}

/// A draft runs from a copy, which finds what lies beside its own file.
Command recording_command(const Path& program, viz::LaunchForm form, const Path& scratch) {
    // Its own scratch files go in ours, so that none is left behind if it is stopped.
    Command command{
        .arguments = {program, "--quiet", "--lang", std::string(readers_language().tag), "run", "--no-summary",
                      "-o", scratch / "run.wwcap"},
        .environment = {"TMPDIR=" + scratch.string(), "WARPWATCH_ERRORS=" + (scratch / "errors").string(),
                        join({OpenChoice::kVariable, scratch / "suggestion"}, "=")},
        .output = scratch / "output"};
    if (form.draft) {
        const Path home = absolute(Path(form.target)).parent_path();
        create_directory(scratch / "draft");
        form.target = scratch / "draft" / form.draft->name;
        write_file(form.target, form.draft->text);
        if (extension_of(form.target) == ".py") {
            command.environment.push_back("PYTHONPATH=" +
                                          join({home, environment("PYTHONPATH").value_or(home)}, ":"));
        } else if (extension_of(form.target) != ".ptx") {
            form.others.insert(form.others.begin(), {"-I", home});
        }
    }
    for (const std::string& word : form.arguments()) command.arguments.push_back(word);
    return command;
}

Capture record_apart(const Path& program, const viz::LaunchForm& form, const std::stop_token& cancelled,
                     viz::Transcript& said) {
    if (form.is_capture()) return open_capture(form.target);
    const ScratchDirectory scratch;
    Process process(recording_command(program, form, scratch.path()));
    const ExitStatus status = [&] {
        const std::stop_callback stop(cancelled, [&] { process.send(SIGTERM); });
        return process.wait();
    }();
    const std::string error = shown_part_of(scratch / "errors");
    said.output = shown_part_of(scratch / "output");
    said.complaints = complaints_in(error, form.draft ? form.draft->name : Path(form.target).filename().string());
    if (exists(scratch / "suggestion")) {
        const std::string words = read_file(scratch / "suggestion");
        for (const std::string_view word : split(words, '\n')) said.suggestion.emplace_back(word);
    }
    if (exists(scratch / "run.wwcap")) {
        Capture capture = load_capture(scratch / "run.wwcap");
        for (const Finding& finding : find_failed_launches(capture)) {
            if (finding.line.file == 0) said.complaints.try_emplace(finding.line.line, finding.message.text());
        }
        if (!capture.launches.empty() || !capture.unrecorded.empty() || status.code == 0) return capture;
    }
    if (status.signal != 0)
        fail(say("window.recording-killed", "The recording was ended by signal {signal} ({name}).", status.signal,
                 strsignal(status.signal)));
    fail(verbatim(error.empty() ? said.output : error));
}

viz::TargetSource source_of(const viz::LaunchForm& form) {
    const auto is_among = [&](const std::vector<std::string>& names) {
        return !exists(Path(form.target)) && std::ranges::count(names, form.target) > 0;
    };
    Path path = form.target;
    if (is_among(gallery::names())) path = gallery::source_path(form.target);
    if (is_among(gallery::programs())) path = gallery::program_path(form.target);
    compile::UserFlags flags;
    if (const auto option = std::ranges::find(form.others, "--encoding"); form.others.end() - option > 1)
        flags.encoding = option[1];
    compile::Sources sources;
    sources.add(path, flags);
    return {{path.filename(), std::move(sources.files[0].text)}, path == form.target ? path : Path()};
}

std::vector<viz::LessonStep> lesson_steps() {
    std::vector<viz::LessonStep> steps;
    for (const course::Lesson& lesson : course::shipped().lessons) {
        for (const auto& command : lesson.commands) {
            Exhibit exhibit = exhibit_for(command);
            viz::LessonStep step{course::plain_text(lesson.title),
                                 course::plain_text(join(lesson.paragraphs, " "))};
            for (const Request& request : exhibit.runs) step.forms.push_back(form_for(request));
            step.state = [figure = exhibit.figure](const Runs& runs) {
                return still_for(runs, figure, views_from(figure).front());
            };
            step.sweep = std::move(exhibit.sweep);
            steps.push_back(std::move(step));
        }
    }
    return steps;
}

}  // namespace

viz::Services window_services(const Path& program) {
    return {[program](const viz::LaunchForm& form, const std::stop_token& cancelled, viz::Transcript& said) {
                return record_apart(program, form, cancelled, said);
            },
            course::in_order_of(course::shipped(), gallery::names()),
            sim::profile_names(),
            source_of,
            lesson_steps,
            speak};
}

viz::LaunchForm form_for(Request request) {
    const Backend backend = std::exchange(request.backend, Backend::automatic);
    viz::LaunchForm form{request.target,
                         std::exchange(request.launch.grid, {}),
                         std::exchange(request.launch.block, {}),
                         std::exchange(request.launch.n, {}),
                         std::exchange(request.device, {}),
                         backend == Backend::automatic ? "" : (backend == Backend::gpu ? "gpu" : "sim"),
                         {}};
    form.kernel = std::exchange(request.launch.kernel, {});
    form.values = shell_line(std::exchange(request.launch.arguments, {}));
    form.program_arguments = shell_line(std::exchange(request.program_arguments, {}));
    form.as_written = std::exchange(request.as_written, false);
    form.others = options_for(request);
    return form;
}

}  // namespace ww::cli
