#pragma once

#include <map>
#include <set>

#include "capture/trace.hpp"
#include "ptx/module.hpp"

namespace ww {

/// Code that does nothing but ask one question until the answer changes. However often it goes round, it is one
/// wait. Its numbers are positions in the function's body.
struct WaitLoop {
    Mechanism mechanism = Mechanism::mbarrier;
    std::set<uint32_t> polls;  ///< the compiler may have copied the question, or put a first try before the loop
    std::set<uint32_t> statements;  ///< those, and all between them
    std::map<uint32_t, bool>
        exits;  ///< the branches that can end it, and whether it is the lanes that jump that leave
};

/// No two overlap. A loop that calls a function is not found, so unoptimized code has few.
std::vector<WaitLoop> wait_loops_in(const ptx::Function& function);

/// mbarrier.test_wait or mbarrier.try_wait.
bool tests_mbarrier(const ptx::Instruction& instruction);

}  // namespace ww
