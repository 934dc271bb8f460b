// Records tests/data/hardware again, on GPU 0, which must be sm_90 or later.
#include <exception>

#include "gpu/runner.hpp"
#include "support/gallery_reference.hpp"
#include "support/hardware.hpp"
#include "support/instruction_cases.hpp"

namespace ww::test {
namespace {

template <class Range>
Bytes bytes_in(const Range& range) {
    const auto bytes = std::as_bytes(std::span(range));
    return {bytes.begin(), bytes.end()};
}

Recording record_buffers(const gpu::Gpu& gpu) {
    Recording recording;
    for (const auto& [name, request] : buffer_requests()) {
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        gpu::Runner runner(gpu, prepared.job());
        runner.record();
        const probe::Readback readback = runner.buffer().read();
        recording[name + " tables"] = readback.tables;
        recording[name + " events"] = bytes_in(readback.events);
    }
    return recording;
}

Recording record_instructions(const gpu::Gpu& gpu) {
    Recording recording;
    for (const InstructionCase& instruction : instruction_cases()) {
        const Job job = instruction.job();
        gpu::Runner runner(gpu, job);
        runner.time_plain();
        recording[instruction.form] = runner.outputs()[1];
    }
    return recording;
}

Recording record_gallery(const gpu::Gpu& gpu) {
    Recording recording;
    for (const Request& request : gallery_requests()) {
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        recording[command_for(request)] =
            bytes_in(behaviour_of(gpu::run_job(gpu, keeping_outputs(prepared.job()))));
    }
    return recording;
}

Recording record_times(const gpu::Gpu& gpu) {
    Recording recording{{"device", bytes_in(gpu.device().name)}};
    for (const Pair& pair : timed_pairs()) {
        for (const Request& request : {pair.first, pair.second}) {
            const PreparedKernel prepared(request, open_target(request), gpu.device());
            recording[command_for(request)] =
                bytes_of(gpu::Runner(gpu, prepared.job()).time_plain().median().count);
        }
    }
    return recording;
}

}  // namespace
}  // namespace ww::test

int main() try {
    using namespace ww::test;
    const ww::gpu::Gpu gpu(0);
    save_recording("buffers.zst", record_buffers(gpu));
    save_recording("gallery.zst", record_gallery(gpu));
    save_recording("times.zst", record_times(gpu));
    save_recording("instructions.zst", record_instructions(gpu));
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
