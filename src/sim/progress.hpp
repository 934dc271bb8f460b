#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace ww::sim {

/// Tells the user how a long simulation is getting on. A short one shows nothing.
class Progress {
public:
    /// `total` is the number of blocks, if they will all be run. With 0, the user is told that Ctrl-C ends it
    /// early.
    explicit Progress(uint64_t total = 0);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void show(uint64_t blocks, uint64_t instructions);

private:
    uint64_t total_;
    std::chrono::steady_clock::time_point next_report_;
    size_t width_ = 0;  ///< of the line that is being rewritten
};

}  // namespace ww::sim
