#include "base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/keepers.hpp"
#include "base/signals.hpp"

#if !__GLIBC_PREREQ(2, 29)
// The wheel is linked against glibc 2.28, for want of a toolchain with the 2.31 that it runs on.
extern "C" [[gnu::weak]] int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t*, const char*);
#endif

namespace ww {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

std::vector<std::string> merged_environment(const std::vector<std::string>& added) {
    std::vector<std::string> merged = added;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view ours = *entry;
        const std::string_view name = ours.substr(0, ours.find('=') + 1);
        if (std::ranges::none_of(added, [&](const std::string& other) { return other.starts_with(name); })) {
            merged.emplace_back(ours);
        }
    }
    return merged;
}

Started spawn(const Command& command, const sigset_t& blocked) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (!command.output.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command.output.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    if (command.prints_to_stderr) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());
    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> variables = merged_environment(command.environment);
    Started child;
    child.error = posix_spawnp(&child.id, arguments.front().c_str(), &actions, &attributes,
                               pointers_to(arguments).data(), pointers_to(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return child;
}

}  // namespace

Process::Process(const Command& command) {
    const std::string& program = command.arguments.at(0);
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
    const auto start = [&] { return spawn(command, blocked); };
    const std::optional<Started> kept = start_kept(start);
    const Started child = kept ? *kept : start();
    if (child.error != 0)
        fail(say("process.failed", "cannot start {program}: {cause}", program, system_reason(child.error)));
    id_ = child.id;
    is_kept_ = kept.has_value();
}

Process::~Process() {
    if (ended_) return;
    send(SIGKILL);
    wait();
}

ExitStatus Process::wait() {
    int status = 0;
    pass_requests_to(this);
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    pass_requests_to(nullptr);
    ended_ = true;
    if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
    return {.code = WEXITSTATUS(status)};
}

void Process::send(int signal) const {
    if (is_kept_) {
        signal_kept(id_, signal);
    } else {
        kill(id_, signal);
    }
}

Finished run_command(Command command) {
    const ScratchDirectory scratch;
    command.output = scratch / "output";
    if (std::ranges::none_of(command.environment,
                             [](const std::string& set) { return set.starts_with("TMPDIR="); }))
        command.environment.push_back("TMPDIR=" + scratch.path().string());
    const int status = Process(command).wait().code;
    if (stop_requested()) fail(say("process.interrupted", "interrupted"));
    return {.status = status, .output = read_file(command.output)};
}

}  // namespace ww
