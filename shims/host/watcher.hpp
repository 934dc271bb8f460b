#pragma once

#include "../connect.hpp"
#include "bridge.hpp"

// The files of this folder stand between a program and its runtime, be that the simulator's or the real one.
namespace ww::shim::host {

bridge::HostWatcher& watcher();

/// While one lives, this thread runs the runtime's code or ours, and what it does is not the program's doing.
class Inside {
public:
    Inside() { ++depth; }
    ~Inside() { --depth; }
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;

    bool is_outermost() const { return depth == 1; }  // NOLINT(readability-convert-member-functions-to-static)

private:
    static inline thread_local int depth = 0;
};

}  // namespace ww::shim::host
