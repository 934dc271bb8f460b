#include "window/runs.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "analysis/words.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace ww::viz {
namespace {

std::string warning_about(const Capture& capture) {
    std::vector<std::string> parts;
    for (const Finding& finding : find_failed_launches(capture))
        parts.push_back(with_full_stop(finding.message).text());
    for (const Unrecorded& launch : capture.unrecorded) {
        if (launch.cause == Unrecorded::Cause::fault)
            parts.push_back(tr("{kernel} failed: {reason}", launch.kernel, launch.reason));
    }
    if (capture.exit_status != 0)
        parts.push_back(tr("The program ended with status {status}.", capture.exit_status));
    return join(parts, "\n");
}

}  // namespace

bool LaunchForm::is_capture() const { return known_capture || extension_of(target) == ".wwcap"; }

void LaunchForm::forget(std::string_view option) {
    const auto found = std::ranges::find(others, option);
    others.erase(found, found + std::min<ptrdiff_t>(others.end() - found, 2));
}

Words LaunchForm::arguments() const {
    Words words{target.starts_with('-') ? "./" + target : target};
    if (is_capture()) return words;
    for (const auto& [option, value] : {std::pair{"--grid", &grid},
                                        {"--block", &block},
                                        {"--n", &n},
                                        {"--device", &device},
                                        {"--backend", &backend},
                                        {"--kernel", &kernel}}) {
        if (!trim(*value).empty()) words.insert(words.end(), {option, std::string(trim(*value))});
    }
    for (const std::string& value : shell_words(values)) words.insert(words.end(), {"--arg", value});
    if (as_written) words.emplace_back("--as-written");
    words.insert(words.end(), others.begin(), others.end());
    if (!trim(program_arguments).empty()) words.emplace_back("--");
    for (const std::string& word : shell_words(program_arguments)) words.push_back(word);
    return words;
}

Run make_run(LaunchForm form, Capture capture) {
    struct Kept {
        Capture capture;
        std::deque<Analysis> analyses;
    };
    const auto kept = std::make_shared<Kept>(Kept{std::move(capture), {}});
    Run run{std::move(form), &kept->capture, {}, warning_about(kept->capture), kept};
    if (kept->capture.launches.empty() && !has_only_timeline(kept->capture))
        fail(say("window.no-launch", "No launch was recorded.\n{why}", run.warning));
    for (size_t i = 0; i < kept->capture.launches.size(); ++i)
        run.launches.push_back(&kept->analyses.emplace_back(kept->capture, i));
    return run;
}

void RunMaker::start(std::vector<LaunchForm> forms) {
    cancel();
    current_ = &tasks_.emplace_back();
    current_->thread =
        std::jthread([this, forms = std::move(forms), task = current_](const std::stop_token& cancelled) {
            try {
                std::vector<Run> runs;
                for (const LaunchForm& form : forms) {
                    Capture capture = record_(form, cancelled, task->outcome.said);
                    if (cancelled.stop_requested()) break;
                    runs.push_back(make_run(form, std::move(capture)));
                }
                task->outcome.runs = std::move(runs);
            } catch (const Error& error) {
                task->outcome.error = error.message().text();
            } catch (const std::exception& error) {
                task->outcome.error = error.what();
            }
            task->done = true;
            wake_();
        });
}

void RunMaker::cancel() {
    if (Task* task = std::exchange(current_, nullptr)) task->thread.request_stop();
}

std::optional<RunMaker::Outcome> RunMaker::take() {
    std::optional<Outcome> outcome;
    if (current_ != nullptr && current_->done) outcome = std::move(std::exchange(current_, nullptr)->outcome);
    tasks_.remove_if([&](const Task& task) { return &task != current_ && task.done; });
    return outcome;
}

}  // namespace ww::viz
