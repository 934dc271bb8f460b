#include "replay/private_launch.hpp"

#include <algorithm>

#include "capture/note.hpp"
#include "sim/program/decode.hpp"

namespace ww::replay {
namespace {

constexpr uint64_t kGridWorkspaceBytes = 64;
constexpr uint64_t kMostParameterBytes = 1 << 16;
/// Unoptimized code needs more stack than the program asked for, and no limit is being tested here.
constexpr sim::DeviceLimits kRoomyLimits{.stack = sim::kMostLocalBytes, .heap = 256 << 20};

Bytes laid_out(const std::vector<Bytes>& parameters, const sim::Program& program) {
    Bytes bytes(program.parameter_bytes);
    for (size_t i = 0; i < std::min(parameters.size(), program.parameter_offsets.size()); ++i) {
        const size_t offset = program.parameter_offsets[i];
        std::copy_n(parameters[i].begin(), std::min(parameters[i].size(), bytes.size() - offset), &bytes[offset]);
    }
    return bytes;
}

/// A table of functions has other addresses in each build, so this one keeps its own.
sim::Globals variables_in(const ptx::Module& module, const std::vector<Allocation>& memory) {
    const std::function<bool(const ptx::Operand&)> names_function = [&](const ptx::Operand& operand) {
        return module.find(operand.name) != nullptr || std::ranges::any_of(operand.items, names_function);
    };
    sim::Globals placed;
    for (const ptx::Variable& variable : module.variables) {
        const auto found = std::ranges::find(memory, variable.name, &Allocation::name);
        if (found != memory.end() && found->bytes == variable.bytes() && !variable.name.starts_with('$') &&
            std::ranges::none_of(variable.initializer, names_function))
            placed[variable.name] = found->base;
    }
    return placed;
}

}  // namespace

PrivateLaunch::PrivateLaunch(const Job& job, const std::vector<Bytes>& arguments, const Device& device,
                             const std::vector<Allocation>& memory, Replica& replica)
    : parameters_at(replica.memory().allocate(kMostParameterBytes, note("memory.parameters"))),
      globals(sim::load_globals(*job.module, replica.memory(), variables_in(*job.module, memory))),
      sites(*job.module, *job.kernel, job.files),
      program(sim::decode_program(*job.module, sites, globals, {parameters_at}, {*job.module, job.files})),
      parameters(laid_out(arguments, program)),
      state{.program = program,
            .locator = {*job.module, job.files},
            .memory = replica.memory(),
            .device = device,
            .shape = job.shape,
            .placement = sim::Placement::on(device, job.shape, device.max_blocks_per_sm),
            .grid_workspace =
                job.cooperative ? replica.memory().allocate(kGridWorkspaceBytes, note("memory.grid-barrier")) : 0,
            .limits = kRoomyLimits,
            .textures = job.textures,
            .fetch = [&replica](uint64_t address, uint64_t bytes, bool writes) {
                replica.touch_all(address, bytes, writes ? Replica::Mark::updated : Replica::Mark::none);
            }} {
    std::copy_n(parameters.begin(), std::min(parameters.size(), kMostParameterBytes),
                replica.memory().contents(parameters_at).begin());
}

}  // namespace ww::replay
