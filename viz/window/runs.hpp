#pragma once

#include <atomic>
#include <functional>
#include <list>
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

    bool known_capture = false;  ///< even if it is not named like one

    bool is_capture() const;
    /// What follows `warpwatch run`; for a capture, just its name.
    Words arguments() const;
};

/// One capture in the window.
struct Run {
    LaunchForm form;
    std::vector<const Analysis*> launches;
    std::string warning;                ///< of a program that failed, or launches that did
    std::shared_ptr<const void> owner;  ///< keeps the analyses; null if the caller does
};

/// Records `form`, or opens it if it is a capture. Throws Error with what to tell the user. Called on other
/// threads.
using Record = std::function<Capture(const LaunchForm& form, const std::stop_token& cancelled)>;

/// Analyses a capture. Throws Error if it has no launch to show.
Run make_run(LaunchForm form, Capture capture);

/// Makes one run at a time, off the calling thread. A new request cancels the one before.
class RunMaker {
public:
    struct Outcome {
        std::optional<Run> run;
        std::string error;
    };

    /// `wake` is called on another thread when there is something to take.
    RunMaker(Record record, std::function<void()> wake) : record_(std::move(record)), wake_(std::move(wake)) {}

    void start(const LaunchForm& form);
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
