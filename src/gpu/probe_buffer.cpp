#include "gpu/probe_buffer.hpp"

namespace ww::gpu {

ProbeBuffer::ProbeBuffer(const probe::Layout& layout)
    : layout_(layout), memory_(layout.bytes, "the probes' buffer") {}

void ProbeBuffer::arm(DeviceAddress config) const {
    memory_.clear();
    const probe::Config values = layout_.config(memory_.address());
    check(driver().upload(config, &values, sizeof values), "set up the probes");
}

uint64_t ProbeBuffer::overflow_events() const {
    std::vector<std::byte> head(sizeof(uint64_t));
    memory_.read(0, head);
    const uint64_t claims = probe::claims_in(head);
    const uint64_t dropped = layout_.dropped_events(claims);
    return (claims - dropped) * probe::kChunkEvents + dropped;
}

probe::Readback ProbeBuffer::read() const {
    return probe::read_back(layout_,
                            [&](uint64_t offset, std::span<std::byte> bytes) { memory_.read(offset, bytes); });
}

}  // namespace ww::gpu
