#pragma once

#include "../bridge.hpp"

// The part of the bridge through which the program's host code is followed, on either backend.
namespace ww::bridge {

/// One call of the CUDA runtime.
struct HostCall {
    enum class Kind : uint8_t {
        other,
        hint,  ///< the results are the same if it fails
        look,  ///< it gives the last error
        allocate,
        release,
        copy,
        fill,
        launch,
        callback,  ///< the stream will run host code, which may tell the program that it has come that far
        make_stream,
        record_event,
        await_event,  ///< a stream waits for it
        begin_capture,
        end_capture,
        reset,
    };
    /// What the host has waited for, once the call returns.
    enum class Wait : uint8_t { nothing, stream, event, device };
    enum class Memory : uint8_t { device, managed, pinned, registered };
    /// The first four are cudaMemcpyKind's.
    enum class Direction : uint8_t { host_to_host, host_to_device, device_to_host, device_to_device, any };
    enum class Result : uint8_t { success, not_ready, failure, kernel_fault, unloading };

    Kind kind = Kind::other;
    Wait wait = Wait::nothing;
    const void* stream = nullptr;  ///< null for the legacy default stream
    const void* event = nullptr;
    const void* to = nullptr;  ///< also what is allocated or released
    const void* from = nullptr;
    size_t bytes = 0;  ///< of a copy of rows, those of the first
    size_t rows = 1;
    size_t pitch = 0;            ///< of `to`
    bool writes_unseen = false;  ///< it may write memory that `to` does not tell of
    Memory memory = Memory::device;
    Direction direction = Direction::any;
    bool uses_symbol = false;      ///< in place of `to` or `from`
    bool is_non_blocking = false;  ///< of a new stream

    const char* name = nullptr;
    Result result = Result::success;
    const char* error = nullptr;  ///< the name of its code, unless that is cudaSuccess
};

using CallKind = HostCall::Kind;

/// Spans the memory whose reads, or whose writes, the watcher wants to hear of. It sets the fields atomically.
struct Watched {
    uintptr_t start = 0;
    uintptr_t bytes = 0;
    uintptr_t version = 0;  ///< changes when more may be wanted
};

/// What a program was built to tell.
struct HostSight {
    Watched* reads = nullptr;  ///< null if its loads and stores are not reported, as is the next
    Watched* writes = nullptr;
    bool sees_all_calls = true;
};

class HostWatcher {
public:
    virtual ~HostWatcher() = default;

    virtual void begin(const HostSight& sight) = 0;
    /// After the call; for a callback, before it as well.
    virtual void called(const HostCall& call) = 0;
    /// The program is about to use that. Each gives some memory around it that is not wanted, in this version.
    virtual Span reads(Span memory) = 0;
    virtual Span writes(Span memory) = 0;
};

}  // namespace ww::bridge
