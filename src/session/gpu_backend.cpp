#include "session/gpu_backend.hpp"

#include "capture/note.hpp"
#include "session/gpu_function.hpp"
#include "session/gpu_tracer.hpp"

namespace ww::session {

void GpuBackend::select(uint32_t ordinal) {
    gpu::open_primary_context(ordinal);
    select_current();
}

void GpuBackend::select_current() { selected_ = &gpus_.try_emplace(gpu::current_context()).first->second; }

void GpuBackend::close(gpu::Handle context) {
    selected_ = nullptr;
    gpus_.erase(context);
}

std::unique_ptr<Function> GpuBackend::load(const Kernel& kernel) {
    return std::make_unique<GpuFunction>(gpu::LoadedModule(gpu().loadable_text(*kernel.module)), kernel);
}

uint64_t GpuBackend::allocate(uint64_t bytes, const Message& purpose) {
    auto memory = std::make_unique<gpu::Memory>(bytes, purpose);
    const uint64_t address = memory->address();
    gpu::clear(address, bytes);
    synchronize();  // or a stream that does not wait for the default one could write there first
    memory_[address] = std::move(memory);
    return address;
}

Nanoseconds GpuBackend::launch(const Call& call) {
    return gpu().run(dynamic_cast<const GpuFunction&>(call.function).handle(), call.job, call.parameters,
                     queue_of(call));
}

std::unique_ptr<Tracer> GpuBackend::trace(const Call& call, Nanoseconds plain_time) {
    return std::make_unique<GpuTracer>(gpu(), call, plain_time);
}

void GpuBackend::synchronize() {
    const gpu::Status status = gpu::driver().synchronize();
    if (status == gpu::kSuccess) return;
    const Message cause = gpu::describe(status);
    throw KernelFault(
        KernelFault::Kind::other, {},
        status == gpu::kLaunchTimeout ? note("gpu.earlier-watchdog", cause) : note("gpu.earlier-fault", cause));
}

}  // namespace ww::session
