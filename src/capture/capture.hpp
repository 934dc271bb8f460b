#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/numbers.hpp"
#include "capture/device.hpp"
#include "capture/launch.hpp"
#include "capture/timeline.hpp"

namespace ww {

enum class Origin : uint8_t { measured, simulated };

std::string_view to_string(Origin origin);

struct SourceFile {
    std::string name;
    std::string text;  ///< UTF-8 with \n line ends

    bool operator==(const SourceFile&) const = default;
};

/// Launches of one kernel and shape that a program asked for, and of which there is no trace.
struct Unrecorded {
    enum class Cause : uint8_t {
        skipped,      ///< it ran, and was not recorded
        invalid,      ///< the runtime refused it
        bad_address,  ///< it was stopped for using memory that is not its own
        fault,        ///< it was stopped for another reason
    };

    Cause cause = Cause::skipped;
    std::string kernel;
    LaunchShape shape;
    SourceLine line;  ///< of the fault or of the launch, or failing those of the kernel
    Message reason;
    uint64_t count = 1;
    // Of a kernel with no PTX to probe.
    Resources resources;  ///< blocks_per_sm is 0 if they are not known
    Timing time;          ///< of some of the launches, each between two events

    /// The share of an SM's warp slots that it can fill.
    double occupancy(const Device& device) const {
        return share(uint64_t{resources.blocks_per_sm} * shape.warps_per_block(), device.max_warps_per_sm());
    }

    bool operator==(const Unrecorded&) const = default;
};

std::string_view to_string(Unrecorded::Cause cause);

/// One real or simulated run: all that the recording half hands to the drawing half.
struct Capture {
    Origin origin = Origin::measured;
    Device device;
    std::string command;  ///< records it again
    std::vector<SourceFile> sources;
    std::vector<Launch> launches;
    std::vector<Unrecorded> unrecorded;
    ww::checks::Results checks;  ///< of the host, of launches with no trace, and what was only seen after a launch
    bool is_program = false;
    bool is_attached = false;  ///< the program came already built, so its host code was not followed
    uint8_t exit_status = 0;   ///< the program's, as a shell reports it
    Timeline timeline;         ///< of a program
    std::string file;          ///< the name that it was opened under, which is not saved

    bool operator==(const Capture&) const = default;
    /// The text of a line without its indentation; empty when unknown.
    std::string_view text_of(SourceLine line) const;
    /// "line 12", or "util.cuh:12" outside the first file.
    Message place_of(SourceLine line) const;
    /// place_of(site.where), followed by the call site for inlined code.
    Message place_of(const Site& site) const;
};

}  // namespace ww
