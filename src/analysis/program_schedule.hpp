#pragma once

#include <map>

#include "analysis/overlap.hpp"
#include "analysis/schedule.hpp"

namespace ww {

/// A program's timeline in rows: its host, its streams and its SMs. The capture must outlive it.
struct ProgramSchedule {
    explicit ProgramSchedule(const Capture& whole);

    /// Positions in Timeline::activities that do not overlap, in time order.
    using Row = std::vector<uint32_t>;

    /// One launch's blocks on one SM, on the program's clock.
    struct Visit {
        uint32_t activity = 0;
        uint32_t first_track = 0;  ///< below those of the launches that it meets there
        std::vector<Track> tracks;
        uint32_t all_tracks = 0;  ///< its own and theirs
    };

    struct Sm {
        std::vector<Visit> visits;
        uint32_t tracks = 0;  ///< the most of any visit
    };

    const Capture& capture;
    /// The capture's, or for a lone kernel one of its launch alone. Empty for a program of an earlier release.
    Timeline timeline;
    Overlap overlap;
    Nanoseconds end;
    std::vector<Row> ranges;  ///< the outermost first
    std::vector<Row> waits;
    std::vector<std::vector<Row>> streams;            ///< a graph's branches take several rows
    std::map<std::pair<uint32_t, uint16_t>, Sm> sms;  ///< by GPU and id
};

/// How far its times can be trusted, on one line.
Message provenance(const ProgramSchedule& program);

}  // namespace ww
