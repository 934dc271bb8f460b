#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "analysis/analysis.hpp"

namespace ww::viz {

using Words = std::vector<std::string>;

/// What the toolbar edits. An empty field leaves the choice to the kernel's own defaults.
struct LaunchForm {
    std::string target;
    std::string grid;
    std::string block;
    std::string n;
    std::string device;
    std::string backend;
    Words others;  ///< options that came from the command line

    std::string kernel;
    std::string values;  ///< the kernel's arguments, as NAME=SPEC words
    std::string program_arguments;
    bool as_written = false;

    bool known_capture = false;       ///< even if it is not named like one
    std::optional<SourceFile> draft;  ///< to run in place of the target's own text

    bool is_capture() const;
    /// Takes an option, and its value, out of `others`.
    void forget(std::string_view option);
    /// What follows `warpwatch run`; for a capture, just its name. Throws InputError if a quote is left open.
    Words arguments() const;
};

/// One capture in the window.
struct Run {
    LaunchForm form;
    const Capture* capture = nullptr;
    std::vector<const Analysis*> launches;  ///< none if it has only its timeline to show
    std::string warning;                    ///< of a program that failed, or launches that did
    std::shared_ptr<const void> owner;      ///< keeps those; null if the caller does
};

/// By line of the target's file, what is wrong there.
using Complaints = std::map<uint32_t, std::string>;

/// What a recording said, whether or not it succeeded.
struct Transcript {
    std::string output;  ///< of the kernel or the program
    Complaints complaints;
    Words suggestion;  ///< options that would settle what the form left open
};

/// Records `form`, or opens it if it is a capture. Throws Error with what to tell the user. Called on other
/// threads.
using Record = std::function<Capture(const LaunchForm& form, const std::stop_token& cancelled, Transcript& said)>;

/// Analyses a capture. Throws Error if it has nothing to show.
Run make_run(LaunchForm form, Capture capture);

/// Makes a run, or some to compare, off the calling thread. A new request cancels the one before.
class RunMaker {
public:
    struct Outcome {
        std::vector<Run> runs;  ///< one for each form, or none
        Transcript said;
        std::string error;
    };

    /// `wake` is called on another thread when there is something to take.
    RunMaker(Record record, std::function<void()> wake) : record_(std::move(record)), wake_(std::move(wake)) {}

    void start(std::vector<LaunchForm> forms);
    void cancel();
    bool is_busy() const { return current_ != nullptr; }
    std::optional<Outcome> take();

private:
    struct Task {
        Outcome outcome;
        std::atomic<bool> done = false;
        std::jthread thread;
    };

    Record record_;
    std::function<void()> wake_;
    std::list<Task> tasks_;  ///< cancelled ones stay until they end, so that nobody waits for them
    Task* current_ = nullptr;
};

}  // namespace ww::viz
