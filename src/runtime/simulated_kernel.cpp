#include "runtime/simulated_kernel.hpp"

#include <algorithm>

#include "kernel/legality.hpp"
#include "runtime/program.hpp"
#include "session/effects.hpp"

namespace ww::runtime {
namespace {

size_t bytes_in(const std::vector<ptx::Variable>& variables, ptx::Space space) {
    const std::vector<bridge::Place> places = lay_out(variables, space);
    return places.empty() ? 0 : places.back().offset + places.back().bytes;
}

/// As its PTX declares it, and so without what ptxas spills.
size_t local_bytes_of(const ptx::Function& kernel) {
    size_t bytes = 0;
    for (const ptx::Statement& statement : kernel.body) bytes += bytes_in(statement.variables, ptx::Space::local);
    return bytes;
}

}  // namespace

SimulatedKernel::SimulatedKernel(const session::Kernel& kernel, session::SimulatedBackend& backend)
    : kernel_(kernel),
      device_(backend.device()),
      function_(backend.load_function(kernel)),
      parameters_(lay_out(kernel.code->parameters, ptx::Space::param)) {
    const Resources resources = function_->resources();
    const Dim3 largest{most_threads_by_registers(device_, resources)};
    const Dim3 bound = directive_extent(*kernel.code, ".maxntid").value_or(largest);
    fixed_ = {.name = kernel.code->name.c_str(),
              .parameters = parameters_.data(),
              .parameter_count = parameters_.size(),
              .registers = static_cast<int>(resources.registers),
              .static_shared = resources.static_shared,
              .constant_bytes = bytes_in(kernel.module->variables, ptx::Space::constant),
              .local_bytes = local_bytes_of(*kernel.code),
              .max_threads_per_block = static_cast<int>(std::min(bound.volume(), largest.volume())),
              .ptx_version = static_cast<int>(kernel.module->architecture),
              .prints = session::may_print(kernel),
              .allocates = may_call(kernel, "malloc") || may_call(kernel, "free")};
    if (const auto cluster = directive_extent(*kernel.code, ".reqnctapercluster"))
        fixed_.cluster = {cluster->x, cluster->y, cluster->z};
}

bridge::KernelFacts SimulatedKernel::facts() const {
    bridge::KernelFacts all = fixed_;
    const size_t limit = function_->shared_limit();
    all.max_dynamic_shared = static_cast<int>(limit - std::min(limit, all.static_shared));
    return all;
}

uint32_t SimulatedKernel::blocks_per_sm(uint32_t threads, size_t shared) const {
    if (threads > device_.max_threads_per_block || shared > static_cast<size_t>(facts().max_dynamic_shared))
        return 0;
    return function_->blocks_per_sm({{}, {threads}, static_cast<uint32_t>(shared)});
}

}  // namespace ww::runtime
