// Records tests/data/hardware again, on GPU 0, which must be sm_90 or later. An argument names one file.
#include <exception>

#include "session/gpu_backend.hpp"
#include "session/gpu_tracer.hpp"
#include "session/measurement.hpp"
#include "support/gallery_reference.hpp"
#include "support/hardware.hpp"
#include "support/instruction_cases.hpp"
#include "support/matrix_cases.hpp"

namespace ww::test {
namespace {

template <class Range>
Bytes bytes_in(const Range& range) {
    const auto bytes = std::as_bytes(std::span(range));
    return {bytes.begin(), bytes.end()};
}

Recording record_buffers(session::GpuBackend& gpu) {
    Recording recording;
    for (const auto& [name, request] : buffer_requests()) {
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        const LoneLaunch lone(gpu, prepared);
        const session::Checkpoint checkpoint(gpu, lone.call());
        session::GpuTracer tracer(gpu.gpu(), lone.call(), {});
        for (int run = 0; run < 2; ++run) {  // the first warms up
            tracer.arm();
            checkpoint.restore();
            tracer.run();
        }
        const probe::Readback readback = tracer.readback();
        recording[name + " tables"] = readback.tables;
        recording[name + " events"] = bytes_in(readback.events);
    }
    return recording;
}

Recording record_instructions(session::GpuBackend& gpu) {
    Recording recording;
    for (const InstructionCase& instruction : instruction_cases()) {
        const LoneLaunch lone(gpu, instruction.job());
        gpu.launch(lone.call());
        recording[instruction.form] = lone.outputs()[1];
    }
    return recording;
}

Recording record_matrices(session::GpuBackend& gpu) {
    Recording recording;
    for (const MatrixCase& matrix : matrix_cases()) {
        const LoneLaunch lone(gpu, matrix.job());
        gpu.launch(lone.call());
        recording[matrix.form] = matrix.digest_of(lone.outputs()[1]);
    }
    return recording;
}

Recording record_gallery(session::GpuBackend& gpu) {
    Recording recording;
    for (const Request& request : gallery_requests()) {
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        recording[command_for(request)] = bytes_in(behaviour_of(record_alone(gpu, LoneLaunch(gpu, prepared))));
    }
    return recording;
}

Recording record_times(session::GpuBackend& gpu) {
    Recording recording{{"device", bytes_in(gpu.device().name)}};
    for (const Pair& pair : timed_pairs()) {
        for (const Request& request : {pair.first, pair.second}) {
            const PreparedKernel prepared(request, open_target(request), gpu.device());
            const LoneLaunch lone(gpu, prepared);
            recording[command_for(request)] =
                bytes_of(session::Measurement(gpu, lone.call()).time_plain().median().count);
        }
    }
    return recording;
}

}  // namespace
}  // namespace ww::test

int main(int argc, char** argv) try {
    using namespace ww::test;
    ww::session::GpuBackend gpu(0);
    for (const auto& [name, record] : {std::pair{"buffers.zst", &record_buffers},
                                       {"gallery.zst", &record_gallery},
                                       {"times.zst", &record_times},
                                       {"matrices.zst", &record_matrices},
                                       {"instructions.zst", &record_instructions}}) {
        if (argc < 2 || std::string_view(argv[1]) == name) save_recording(name, record(gpu));
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
