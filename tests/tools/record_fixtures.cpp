// Records again, on GPU 0, everything under tests/data that came from hardware.
#include <exception>

#include "gpu/runner.hpp"
#include "record/recorder.hpp"
#include "support/buffer_fixtures.hpp"

namespace ww::test {
namespace {

void record_buffers(const gpu::Gpu& gpu) {
    for (const auto& [name, request] : buffer_fixtures()) {
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        gpu::Runner runner(gpu, prepared.job());
        runner.record();
        save_buffer(name, runner.buffer().read());
    }
}

}  // namespace
}  // namespace ww::test

int main() try {
    const ww::gpu::Gpu gpu(0);
    ww::test::record_buffers(gpu);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
