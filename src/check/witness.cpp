#include "check/witness.hpp"

#include <algorithm>
#include <functional>

#include "sim/exec/context.hpp"

namespace ww::check {

uint32_t thread_of(const sim::Group& group, uint32_t lane) { return group.warp * kWarpSize + lane; }

uint64_t captured_address(ptx::Space space, uint64_t address) {
    switch (sim::space_at(space, address)) {
        case ptx::Space::shared: return shared_address(static_cast<uint32_t>(address));
        case ptx::Space::local: return static_cast<uint32_t>(address);
        default: return address;
    }
}

Operation operation_of(const sim::Op& op) {
    if (op.memory == ptx::Memory::atomic) return Operation::atomic;
    return op.memory == ptx::Memory::store ? Operation::store : Operation::load;
}

Site site_of(const Job& job, const ptx::Statement& statement) {
    for (const ptx::Function& function : job.module->functions) {
        const auto& body = function.body;
        if (!body.empty() && std::less_equal()(body.data(), &statement) &&
            std::less_equal()(&statement, &body.back()))
            return locate(function, statement.location, job.files);
    }
    return {};
}

uint64_t value_of(const sim::Group& group, const sim::Op& op, uint32_t lane) {
    const uint32_t bytes = std::min<uint32_t>(op.bytes, sizeof(uint64_t));
    if (op.memory != ptx::Memory::store)
        return group.peek(op.space, group.context->address_of(op, lane), bytes, lane);
    uint64_t value = 0;
    for (uint32_t at = 0, input = 1; at < bytes; at += op.type.bytes(), ++input)
        value |= op.type.truncate(group.read(op.inputs[input], lane)) << (8 * at);
    return value;
}

checks::Witness witness_of(const Job& job, const sim::Group& group, const sim::Op& op, uint32_t lane) {
    const Site site = site_of(job, *op.statement);
    return {.block = group.context->result.index,
            .thread = thread_of(group, lane),
            .line = site.where,
            .called_from = site.called_from,
            .operation = operation_of(op),
            .offset = captured_address(op.space, group.context->address_of(op, lane)),
            .bytes = op.bytes,
            .has_value = true,
            .value = value_of(group, op, lane)};
}

checks::Witness witness_of(const Launch& launch, size_t warp, const Event& event, uint32_t site, uint32_t lane) {
    const uint32_t warps = launch.shape.warps_per_block();
    const Site& own = launch.sites[site];
    return {.block = launch.blocks[warp / warps].index,
            .thread = static_cast<uint32_t>(warp % warps) * kWarpSize + lane,
            .line = own.where,
            .called_from = own.called_from,
            .operation = own.access.operation,
            .offset = event.address() + launch.patterns[event.pattern][lane] + own.access.offset,
            .bytes = own.access.bytes};
}

}  // namespace ww::check
