// Streams and events.
#include <algorithm>
#include <map>

#include "stand_in/api.hpp"

namespace ww::stand_in {
namespace {

using Awaited = bridge::Timeline::Awaited;

constexpr uintptr_t kLegacyStream = 1;
constexpr uintptr_t kPerThreadStream = 2;
constexpr unsigned kNonBlocking = 1;

/// Its handle is a number that no other has had.
struct Object {
    unsigned flags = 0;
    double time = 0;  ///< of an event
};

std::map<uintptr_t, Object>& objects() {
    static auto& all = *new std::map<uintptr_t, Object>{{0, {}}, {kLegacyStream, {}}, {kPerThreadStream, {}}};
    return all;
}

Object& object_of(Handle handle) {
    const auto found = objects().find(reinterpret_cast<uintptr_t>(handle));
    require(found != objects().end(), Result::invalid_handle);
    return found->second;
}

Result create(uintptr_t* handle, unsigned flags) {
    static uintptr_t latest = 0x1000;
    return in_context([&] { objects()[at(handle) = ++latest].flags = flags; });
}

Result destroy(uintptr_t handle) {
    return answer(
        [&] { require(handle > kPerThreadStream && objects().erase(handle) > 0, Result::invalid_handle); });
}

}  // namespace

void turn_to(Handle stream) {
    const uintptr_t id = std::max(reinterpret_cast<uintptr_t>(stream), kLegacyStream);
    gpu().timeline().turn_to(id, id == kLegacyStream, (object_of(stream).flags & kNonBlocking) == 0);
}

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
WW_DRIVER cuStreamCreate(uintptr_t* stream, unsigned flags) { return create(stream, flags); }
WW_DRIVER cuStreamCreateWithPriority(uintptr_t* stream, unsigned flags, int) { return create(stream, flags); }
WW_DRIVER cuStreamDestroy_v2(uintptr_t stream) { return destroy(stream); }
WW_DRIVER cuStreamGetFlags(Handle stream, unsigned* flags) {
    return in_context([&] { at(flags) = object_of(stream).flags; });
}
WW_DRIVER cuStreamSynchronize(Handle stream) {
    return in_context([&] {
        turn_to(stream);
        wait(Awaited::stream);
    });
}
WW_DRIVER cuStreamIsCapturing(Handle, int* status) {
    return answer([&] { at(status) = 0; });
}
WW_DRIVER cuStreamQuery(Handle stream) { return cuStreamSynchronize(stream); }
WW_DRIVER cuStreamWaitEvent(Handle stream, Handle event, unsigned) {
    return in_context([&] {
        turn_to(stream);
        gpu().timeline().move_to(std::max(gpu().timeline().position(), object_of(event).time));
    });
}
WW_DRIVER cuStreamAddCallback(Handle stream, void (*callback)(Handle, Result, void*), void* data, unsigned) {
    callback(stream, Result::success, data);
    return Result::success;
}
WW_DRIVER cuLaunchHostFunc(Handle, void (*function)(void*), void* data) {
    function(data);
    return Result::success;
}

WW_DRIVER cuEventCreate(uintptr_t* event, unsigned flags) { return create(event, flags); }
WW_DRIVER cuEventDestroy_v2(uintptr_t event) { return destroy(event); }
WW_DRIVER cuEventRecord(Handle event, Handle stream) {
    return in_context([&] {
        turn_to(stream);
        object_of(event).time = gpu().timeline().record_event();
    });
}
WW_DRIVER cuEventSynchronize(Handle event) {
    return in_context([&] { wait(Awaited::event, object_of(event).time); });
}
WW_DRIVER cuEventQuery(Handle event) { return cuEventSynchronize(event); }
WW_DRIVER cuEventElapsedTime(float* milliseconds, Handle start, Handle end) {
    return in_context(
        [&] { at(milliseconds) = static_cast<float>((object_of(end).time - object_of(start).time) / 1e6); });
}
WW_DRIVER cuEventElapsedTime_v2(float* milliseconds, Handle start, Handle end) {
    return cuEventElapsedTime(milliseconds, start, end);
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace ww::stand_in
