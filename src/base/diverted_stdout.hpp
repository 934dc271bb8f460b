#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

namespace ww {

/// While it lasts, all that the process writes to stdout goes elsewhere, a library's too.
class DivertedStdout {
public:
    enum class To : uint8_t { nowhere, errors };

    explicit DivertedStdout(To to) {
        become(to == To::errors ? dup(STDERR_FILENO) : open("/dev/null", O_WRONLY | O_CLOEXEC));
    }
    ~DivertedStdout() { become(own_); }
    DivertedStdout(const DivertedStdout&) = delete;
    DivertedStdout& operator=(const DivertedStdout&) = delete;

private:
    static void become(int file) {
        std::fflush(stdout);
        dup2(file, STDOUT_FILENO);
        close(file);
    }

    int own_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
};

}  // namespace ww
