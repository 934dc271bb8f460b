#include "gpu/runner.hpp"

#include <algorithm>

#include <utility>

#include "base/error.hpp"
#include "kernel/legality.hpp"

namespace ww::gpu {
namespace {

void fill_on_device(const Memory& memory, const Argument& argument) {
    Bytes piece(std::min<uint64_t>(memory.size(), round_up<uint64_t>(1 << 22, argument.element_bytes)));
    for (uint64_t offset = 0; offset < memory.size(); offset += piece.size()) {
        piece.resize(std::min<uint64_t>(piece.size(), memory.size() - offset));
        argument.fill(piece, offset);
        memory.write(offset, piece);
    }
}

}  // namespace

Runner::Runner(const Gpu& gpu, const Job& job) : job_(job), plain_(gpu.loadable_text(*job.module)) {
    const Kernel kernel = plain_.kernel(job.kernel->name);
    const Device& device = gpu.device();
    if (const auto problem =
            launch_problem(device, job.shape, *job.kernel, kernel.resources(), device.shared_per_block_opt_in)) {
        throw InputError(*problem);
    }
    check_recordable(job.shape);
    kernel.allow_dynamic_shared(job.shape.dynamic_shared);
    Stage stage{kernel, upload_arguments(), {}, [this] { restore_inputs(); }, nullptr};
    for (const auto& buffer : buffers_) {
        if (buffer) stage.allocations.push_back({buffer->live.address(), buffer->live.size(), ""});
    }

    recording_ = std::make_unique<Recording>(gpu, job, std::move(stage));
}

std::vector<Bytes> Runner::upload_arguments() {
    std::vector<Bytes> parameters;
    // Everything is allocated before anything is filled, so that running out of memory is reported at once.
    for (const Argument& argument : job_.arguments) {
        auto& buffer = buffers_.emplace_back();
        parameters.push_back(argument.value);
        if (!argument.is_buffer()) continue;
        buffer.emplace(Buffer{Memory(argument.buffer_bytes, "buffer " + argument.name), std::nullopt});
        if (argument.fill && !argument.read_only)
            buffer->initial.emplace(argument.buffer_bytes, "a copy of " + argument.name);
        parameters.back() = bytes_of(buffer->live.address());
    }
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer) continue;
        buffer->live.clear();
        if (job_.arguments[i].fill)
            fill_on_device(buffer->initial ? *buffer->initial : buffer->live, job_.arguments[i]);
    }
    return parameters;
}

void Runner::restore_inputs() const {
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer || job_.arguments[i].read_only) continue;
        buffer->initial ? buffer->live.copy_from(*buffer->initial) : buffer->live.clear();
    }
}

Outputs Runner::outputs() const {
    Outputs outputs(buffers_.size());
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer) continue;
        outputs[i].resize(buffer->live.size());
        buffer->live.read(0, outputs[i]);
    }
    return outputs;
}

JobResult run_job(const Gpu& gpu, const Job& job) {
    Runner runner(gpu, job);
    const Timing plain_time = runner.time_plain();
    JobResult result{.launch = runner.record()};
    result.launch.plain_time = plain_time;
    if (job.keep_outputs) result.outputs = runner.outputs();
    return result;
}

}  // namespace ww::gpu
