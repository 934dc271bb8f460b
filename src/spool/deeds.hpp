#pragma once

#include <array>
#include <atomic>
#include <map>

#include "capture/capture.hpp"

namespace ww {

/// An Activity as a running program notes it, in memory that all its processes map.
struct Deed {
    static constexpr uint32_t kNoEntry = UINT32_MAX;

    Activity::Kind kind = Activity::Kind::launch;
    Activity::Object object = Activity::Object::none;
    bool is_done = false;         ///< it has its times
    bool is_on_timeline = false;  ///< if not, it is there only for its time
    bool is_plain_run = false;    ///< it was timed as a plain run is, for a launch that could not be repeated
    bool is_recorded = false;
    bool is_serialized = false;
    bool is_in_graph = false;
    bool is_pageable = false;
    uint32_t entry = kNoEntry;  ///< of the spool, which stands for that launch
    int32_t thread = 0;
    uint64_t stream = 0;    ///< any number that no other of the process has had
    Timeline::Stream lane;  ///< with the process's id
    Nanoseconds asked;
    Nanoseconds start;
    Nanoseconds end;
    LaunchShape shape;
    Resources resources;
    uint64_t bytes = 0;
    std::array<char, 128> name{};

    void set_name(std::string_view text);
    void finish(Nanoseconds from, Nanoseconds to);
};

/// All zeros is an empty one.
struct DeedTable {
    static constexpr size_t kMostDeeds = 1 << 14;

    uint64_t count = 0;
    uint64_t works = 0;    ///< on a GPU, that wanted a place on the timeline
    uint64_t on_host = 0;  ///< waits and ranges that did
    std::array<Deed, kMostDeeds> deeds;

    /// Null if it is full.
    Deed* add(const Deed& deed);
};

/// Where a spool's entries have gone in its capture.
struct EntryPlaces {
    std::map<uint32_t, uint32_t> launches;
    std::map<uint32_t, uint32_t> unrecorded;
};

/// Gives the capture its timeline, and its launches the times that were taken from others.
void add_deeds(const DeedTable& table, const EntryPlaces& places, Capture& capture);

}  // namespace ww
