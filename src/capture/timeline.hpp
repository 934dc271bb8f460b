#pragma once

#include <string>
#include <vector>

#include "capture/shape.hpp"
#include "capture/units.hpp"

namespace ww {

/// Something that a program had a GPU do, or that one of its host threads did.
struct Activity {
    enum class Kind : uint8_t {
        launch,
        copy,
        fill,
        graph,  ///< a whole one, whose nodes were not timed
        wait,
        range,  ///< of NVTX
    };
    /// Where a copy goes, or what is waited for.
    enum class Object : uint8_t {
        none,
        to_device,
        to_host,
        on_device,
        on_host,
        device,
        stream,
        event,
        copy,
        warpwatch,
    };
    static constexpr uint32_t kNoLaunch = UINT32_MAX;

    Kind kind = Kind::launch;
    Object object = Object::none;
    Nanoseconds asked;  ///< when the host called for it
    Nanoseconds start;
    Nanoseconds end;
    uint32_t stream = 0;  ///< in Timeline::streams
    uint32_t thread = 0;  ///< of the host, numbered as they first appear
    std::string name;     ///< of a kernel or a range
    LaunchShape shape;
    uint64_t bytes = 0;
    uint32_t launch = kNoLaunch;  ///< in Capture::launches: its own record, or that of a launch like it
    /// `launch` is its own, and it runs from its first warp's start to its last one's end. On a GPU, all else in a
    /// stream is timed between two events.
    bool is_recorded = false;
    bool is_in_graph = false;
    bool is_pageable = false;  ///< of a copy's memory on the host

    bool operator==(const Activity&) const = default;
    bool is_on_gpu() const { return kind < Kind::wait; }
    Nanoseconds length() const { return end - start; }
};

std::string_view to_string(Activity::Kind kind);
std::string_view to_string(Activity::Object object);

/// A program's activity on one clock, which starts when it first asks for work on a GPU.
struct Timeline {
    struct Stream {
        uint32_t process = 0;  ///< numbered as they first appear
        uint32_t gpu = 0;
        bool is_default = false;  ///< the legacy one
        bool is_blocking = true;  ///< it and the default stream wait for each other

        bool operator==(const Stream&) const = default;
    };

    std::vector<Stream> streams;       ///< a default one, and then the others as they were first used
    std::vector<Activity> activities;  ///< by their starts
    uint64_t left_out = 0;             ///< work on a GPU for which there was no room, or whose time never came back
    Nanoseconds cut_out;               ///< warpwatch's own time with the GPU idle, which the clock leaves out
    bool was_serialized = false;       ///< recorded launches waited for all other work, and it for them

    bool operator==(const Timeline&) const = default;
    /// That of a recorded launch; null if it is not on the timeline.
    const Activity* find(size_t launch) const;
};

}  // namespace ww
