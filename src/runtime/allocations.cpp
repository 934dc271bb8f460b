#include "runtime/allocations.hpp"

#include <algorithm>

#include "capture/note.hpp"

namespace ww::runtime {
namespace {

using bridge::HostCall;
using Direction = HostCall::Direction;

const char* name_of(Direction direction) {
    return std::array{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                      "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"}[static_cast<size_t>(direction)];
}

const char* release_of(HostCall::Memory memory) {
    return std::array{"cudaFree", "cudaFree", "cudaFreeHost", "cudaHostUnregister"}[static_cast<size_t>(memory)];
}

}  // namespace

void Allocations::follow(const HostCall& call) {
    constexpr size_t kMostRemembered = 256;
    const auto start = reinterpret_cast<uintptr_t>(call.to);
    if (call.kind == bridge::CallKind::allocate) live_[start] = {start, call.bytes, call.memory};
    if (call.kind == bridge::CallKind::reset) live_.clear();
    if (call.kind != bridge::CallKind::release || !live_.contains(start)) return;
    freed_.push_back(live_.extract(start).mapped());
    if (freed_.size() > kMostRemembered) freed_.pop_front();
}

const Allocations::Allocation* Allocations::find(const void* pointer) const {
    const auto after = live_.upper_bound(reinterpret_cast<uintptr_t>(pointer));
    return after != live_.begin() && std::prev(after)->second.holds(pointer) ? &std::prev(after)->second : nullptr;
}

std::optional<Allocations::Memory> Allocations::memory_at(const void* pointer) const {
    const Allocation* found = find(pointer);
    return found != nullptr ? std::optional(found->memory) : std::nullopt;
}

bool Allocations::was_freed(const void* pointer) const {
    return find(pointer) == nullptr &&
           std::ranges::any_of(freed_, [&](const Allocation& one) { return one.holds(pointer); });
}

Message Allocations::why_copy_failed(const HostCall& call) const {
    if (call.uses_symbol) {
        if (std::string_view(call.error) == "cudaErrorInvalidSymbol") return note("call.no-symbol");
        return std::string_view(call.error) == "cudaErrorInvalidValue" ? note("call.past-symbol", Count{call.bytes})
                                                                       : Message();
    }
    const bool is_copy = call.kind == bridge::CallKind::copy;
    if (call.to == nullptr || (is_copy && call.from == nullptr)) return note("call.null-pointer");
    if (was_freed(call.to) || was_freed(call.from)) return note("call.freed-pointer");
    const Allocation* to = find(call.to);
    const Allocation* from = find(call.from);
    const bool to_device =
        !is_copy || call.direction == Direction::host_to_device || call.direction == Direction::device_to_device;
    const bool from_device =
        call.direction == Direction::device_to_host || call.direction == Direction::device_to_device;
    if ((to_device && to == nullptr) || (from_device && from == nullptr)) {
        if (to == nullptr && from == nullptr)
            return to_device ? note("call.host-destination") : note("call.host-source");
        const char* fitting = name_of(to == nullptr ? Direction::device_to_host : Direction::host_to_device);
        return call.direction == Direction::device_to_device
                   ? note("call.wrong-direction", name_of(call.direction), fitting)
                   : note("call.swapped-pointers", name_of(call.direction), fitting);
    }
    if (to != nullptr && call.bytes > to->room_from(call.to))
        return note("call.past-destination", Count{call.bytes}, Count{to->room_from(call.to)});
    if (from != nullptr && call.bytes > from->room_from(call.from))
        return note("call.past-source", Count{call.bytes}, Count{from->room_from(call.from)});
    return {};
}

Message Allocations::why_release_failed(const HostCall& call) const {
    const Allocation* found = find(call.to);
    if (found == nullptr) return was_freed(call.to) ? note("call.freed-pointer") : note("call.not-allocated");
    const size_t offset = found->bytes - found->room_from(call.to);
    return offset > 0 ? note("call.inner-pointer", Count{offset})
                      : note("call.other-release", release_of(found->memory));
}

Message Allocations::why_failed(const HostCall& call) const {
    if (call.kind == bridge::CallKind::copy || call.kind == bridge::CallKind::fill) return why_copy_failed(call);
    if (call.kind == bridge::CallKind::release) return why_release_failed(call);
    if (call.kind != bridge::CallKind::allocate || std::string_view(call.error) != "cudaErrorMemoryAllocation")
        return {};
    return static_cast<int64_t>(call.bytes) < 0 ? note("call.negative-size", Count{0 - call.bytes})
                                                : note("call.no-room", ByteSize{call.bytes});
}

}  // namespace ww::runtime
