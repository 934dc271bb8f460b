#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Dwfl;

namespace ww::debug {

/// Finds where the running program's host code is, from the program's own line tables. For one thread at a time.
class HostLines {
public:
    struct Line {
        std::string file;
        uint32_t number = 0;
    };

    /// The calling thread's, innermost first, inlined calls included. Code without line tables has none.
    std::vector<Line> call_stack();

private:
    std::vector<Line> lines_at(uintptr_t address);

    std::shared_ptr<Dwfl> program_;
    std::unordered_map<uintptr_t, std::vector<Line>> known_;
};

}  // namespace ww::debug
