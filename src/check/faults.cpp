#include "check/faults.hpp"

#include <algorithm>

#include "capture/note.hpp"

namespace ww::check {
namespace {

/// No host's pointer lies below this, so a smaller address is a null pointer with an index added.
constexpr uint64_t kLowestHostAddress = 1 << 16;

Message cause_in_shared(const sim::ThreadFault& fault, const Stage& stage, const Script::Reach& reach) {
    const bool is_dynamic = reach.shared != Script::kNone
                                ? stage.script.shared[reach.shared].is_dynamic
                                : std::ranges::any_of(stage.script.shared, &Script::SharedArray::is_dynamic);
    if (!is_dynamic) return {};
    const auto array = std::ranges::find_if(stage.script.shared, &Script::SharedArray::is_dynamic);
    const int64_t end = int64_t{static_cast<int32_t>(fault.address)} - array->offset + reach.end;
    constexpr int64_t kMostShared = 256 << 10;
    if (end <= 0 || end > kMostShared) return {};
    return note("cause.dynamic-shared", Count{stage.shape.dynamic_shared}, Count{static_cast<uint64_t>(end)});
}

Message cause_in_buffer(const sim::ThreadFault& fault, const Stage::Target& target, const values::Array& array) {
    const int64_t offset = static_cast<int64_t>(fault.address - target.pointer);
    if (fault.kind == KernelFault::Kind::misaligned)
        return note("cause.misaligned", static_cast<int64_t>(fault.address - target.buffer->base), array.name);
    const int64_t index = offset / array.element_bytes;
    return checks::has_overflowed(index) ? note("cause.overflow", array.name, index)
                                         : note("cause.index", array.name, index, Count{array.elements()});
}

Message cause_in_pointer(const sim::ThreadFault& fault, const Examination& examination, const Job& job,
                         const Script::Reach& reach) {
    constexpr uint64_t kFarthestIndex = uint64_t{1} << 36;
    for (size_t i = 0; i < std::min(job.kernel->parameters.size(), job.arguments.size()); ++i) {
        for (const auto& root : reach.roots) {
            const uint64_t pointer = examination.value_of(root);
            if (root.first != job.kernel->parameters[i].name || fault.address - pointer >= kFarthestIndex) continue;
            const std::string& name = job.arguments[i].name;
            if (pointer == 0) return note("cause.null-pointer", name);
            if (examination.evidence()->stage.contents.was_released(pointer))
                return note("cause.freed-pointer", name);
            if (pointer >= kLowestHostAddress) return note("cause.host-pointer", name);
        }
    }
    const bool is_hosts = sim::GlobalMemory::on_host(fault.address) && fault.address >= kLowestHostAddress;
    return is_hosts && reach.roots.contains({"", 0}) ? note("cause.stored-pointer") : Message();
}

Message cause_of(const sim::ThreadFault& fault, const Examination& examination, const Job& job,
                 const Atlas& atlas) {
    const Stage& stage = examination.evidence()->stage;
    const uint32_t instruction = stage.script.instruction_of[fault.op];
    if (instruction == Script::kNone) return {};
    const Script::Reach& reach = stage.script.reaches[instruction];
    const Stage::Target& target = stage.targets[instruction];
    if (fault.space == ptx::Space::global && target.buffer != nullptr)
        return cause_in_buffer(fault, target,
                               atlas.array_at(target.pointer, stage.script.code.instructions[instruction].bytes));
    if (fault.kind != KernelFault::Kind::bad_address) return {};
    if (fault.space == ptx::Space::shared) return cause_in_shared(fault, stage, reach);
    return fault.space == ptx::Space::global ? cause_in_pointer(fault, examination, job, reach) : Message();
}

}  // namespace

Message explain(const sim::ThreadFault& fault, const Examination& examination, const Job& job, const Atlas& atlas) {
    const Message cause = examination.evidence() != nullptr ? cause_of(fault, examination, job, atlas) : Message();
    return cause.empty() ? fault.message() : note("stop.because", fault.message(), cause);
}

}  // namespace ww::check
