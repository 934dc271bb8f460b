#pragma once

#include <string>
#include <vector>

#include "kernel/job.hpp"

namespace ww::test {

/// One form from tests/data/instruction_forms.txt, as a kernel that applies it to 256 sets of awkward operands.
struct InstructionCase {
    static constexpr uint32_t kThreads = 256;

    std::string form;  ///< followed by its code, if the table gives any
    std::string result_type;
    double tolerance = 0;
    ptx::Module module;
    std::vector<uint64_t> inputs;  ///< four for each thread

    /// Its second argument receives a 64-bit word from each thread.
    Job job() const;
};

std::vector<InstructionCase> instruction_cases();

/// As a shell expands braces.
std::vector<std::string> expanded(const std::string& pattern);

}  // namespace ww::test
