#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "request/request.hpp"

namespace ww::test {

struct ListedLaunches {
    std::string name;
    std::vector<Request> requests;
};

/// Reads names, each followed by indented lines that have a target and a launch's options. A target is of the
/// gallery, or a file relative to the list.
std::vector<ListedLaunches> read_launch_list(const Path& list);

}  // namespace ww::test
