#include "session/gpu_tracer.hpp"

#include <algorithm>

#include "capture/limits.hpp"
#include "capture/note.hpp"
#include "kernel/regions.hpp"
#include "session/effects.hpp"
#include "session/gpu_function.hpp"

namespace ww::session {
namespace {

/// Probes keep their registers across a call, which can make the smallest frame several times as large.
constexpr size_t kFrameGrowth = 8;

}  // namespace

GpuTracer::GpuTracer(const gpu::Gpu& gpu, const Call& call, Nanoseconds plain_time)
    : gpu_(gpu),
      call_(call),
      original_(dynamic_cast<const GpuFunction&>(call.function).as_original(call.job.shape, plain_time)),
      stack_(may_recurse(call.kernel) ? std::make_unique<gpu::DeeperStack>(kFrameGrowth) : nullptr),
      sites_(*call.kernel.module, *call.kernel.code, call.kernel.files),
      sample_(call.job.probes.event_sample(call.job.shape)),
      probed_(gpu::load_probed(gpu, call.job, sites_, original_, sample_)),
      buffer_(std::make_unique<gpu::ProbeBuffer>(probed_.layout)) {}

void GpuTracer::arm() { buffer_->arm(probed_.module.global(probe::kConfigSymbol)); }

Nanoseconds GpuTracer::run() { return gpu_.run(probed_.kernel, call_.job, call_.parameters, queue_of(call_)); }

bool GpuTracer::thin_out() {
    const BlockSample thinner = call_.job.probes.thinned(sample_, call_.job.shape, buffer_->overflow_events());
    if (thinner == sample_) return false;
    sample_ = thinner;
    buffer_.reset();  // the next one's size depends on the free memory
    probed_ = gpu::load_probed(gpu_, call_.job, sites_, original_, sample_);
    buffer_ = std::make_unique<gpu::ProbeBuffer>(probed_.layout);
    return true;
}

std::vector<Allocation> GpuTracer::reachable_memory() const {
    std::vector<Allocation> memory = call_.memory;
    for (const ptx::Variable& variable : call_.kernel.module->variables) {
        const bool is_shared = std::ranges::count(original_.variables, variable.name, &Allocation::name) > 0;
        if (variable.space != ptx::Space::global || is_shared) continue;
        if (const auto address = probed_.kernel.find_global(variable.name))
            memory.push_back({*address, variable.bytes(), variable.name});
    }
    return memory;
}

Launch GpuTracer::take() {
    Launch launch{.plain = original_.resources,
                  .probed = probed_.resources,
                  .notes = probed_.notes,
                  .sites = sites_.sites_for(probed_.layout.level)};
    const probe::ClockHint hint = gpu_.measure_clocks();
    const probe::Readback written = readback();
    probe::decode(probed_.layout, written, hint, launch, sites_.tiles());
    describe_memory(launch, call_.job, sites_,
                    {call_.parameters, reachable_memory(),
                     probe::shared_addresses_in(probed_.layout, written, sites_.shared_variables().size()),
                     gpu::linear_texture});
    if (launch.dropped_events > 0 && probed_.layout.event_bytes() >= limits::kEvents * sizeof(probe::EventRecord))
        launch.notes.push_back(note("note.most-events"));
    return launch;
}

}  // namespace ww::session
