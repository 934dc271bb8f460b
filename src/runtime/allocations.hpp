#pragma once

#include <deque>
#include <map>
#include <optional>

#include "../../shims/host/bridge.hpp"
#include "base/message.hpp"

namespace ww::runtime {

/// What a program has allocated through the runtime, which is enough to tell why most calls fail.
class Allocations {
public:
    using Memory = bridge::HostCall::Memory;

    /// After each call that succeeded.
    void follow(const bridge::HostCall& call);
    /// Nothing for the host's own memory, or a variable.
    std::optional<Memory> memory_at(const void* pointer) const;
    bool is_whole(const void* start, size_t bytes) const {
        return find(start) != nullptr && find(start)->bytes == bytes;
    }
    /// Empty if that cannot be seen.
    Message why_failed(const bridge::HostCall& call) const;

private:
    struct Allocation {
        uintptr_t start = 0;
        size_t bytes = 0;
        Memory memory = Memory::device;

        bool holds(const void* pointer) const { return reinterpret_cast<uintptr_t>(pointer) - start < bytes; }
        size_t room_from(const void* pointer) const { return start + bytes - reinterpret_cast<uintptr_t>(pointer); }
    };

    const Allocation* find(const void* pointer) const;
    bool was_freed(const void* pointer) const;
    Message why_copy_failed(const bridge::HostCall& call) const;
    Message why_release_failed(const bridge::HostCall& call) const;

    std::map<uintptr_t, Allocation> live_;
    std::deque<Allocation> freed_;  ///< the latest
};

}  // namespace ww::runtime
