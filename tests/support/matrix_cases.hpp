#pragma once

#include <string>
#include <vector>

#include "kernel/job.hpp"

namespace ww::test {

/// One form from tests/data/matrix_forms.txt, as a kernel. Its first block has ordinary numbers, its second numbers
/// of every size, and its third also zeros, subnormals, infinities and NaNs.
struct MatrixCase {
    std::string form;
    ptx::Module module;
    std::vector<uint32_t> inputs;

    /// Its second argument receives each thread's registers, or after a store the shared memory.
    Job job() const;
    /// What is kept of a GPU's results.
    Bytes digest_of(Bytes results) const;
};

std::vector<MatrixCase> matrix_cases();

}  // namespace ww::test
