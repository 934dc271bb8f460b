#pragma once

#include <string>
#include <vector>

#include "request/request.hpp"

namespace ww::test {

/// Each gallery kernel with its defaults, and again with a size and, where it allows one, a block that fit badly.
std::vector<Request> gallery_requests();

/// Fails the test unless `outputs` are what a CPU makes of the job's inputs.
void expect_reference_outputs(const std::string& name, const Job& job, const Outputs& outputs);

/// An n for the kernels whose default is large enough to show their lesson in time; empty for the rest.
std::string modest_size_of(const std::string& name);

}  // namespace ww::test
