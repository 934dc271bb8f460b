#pragma once

#include "capture/capture.hpp"

namespace ww {

/// What of a program's work ran at once on a GPU, and why the rest did not.
struct Overlap {
    struct Period {
        Nanoseconds start;
        Nanoseconds end;

        Nanoseconds length() const { return end - start; }
    };

    /// What most often kept one piece of work from running beside the one before it.
    enum class Cause : uint8_t {
        unknown,
        one_stream,
        recording,
        default_stream,
        pageable,
        host_waited,
        asked_late,
        full_gpu
    };

    std::vector<Period> together;          ///< in which several kernels ran
    std::vector<Period> hidden;            ///< in which a kernel ran beside a copy to or from the host
    std::vector<Period> gaps;              ///< between the first work and the last, in which no GPU had any
    size_t launches = 0;                   ///< of kernels, and of whole graphs
    std::vector<std::string> accompanied;  ///< the kernel of each launch that ran beside another
    Nanoseconds copying;                   ///< to or from the host
    Nanoseconds both_ways;
    bool has_large_copies = false;
    Nanoseconds span;
    Cause cause = Cause::unknown;
    bool is_partial = false;  ///< the program had more work than its timeline
};

Nanoseconds total_of(const std::vector<Overlap::Period>& periods);

Overlap find_overlap(const Capture& capture, const Timeline& timeline);

/// What overlapped and what did not.
Message summary_of(const Overlap& overlap);
/// Why, with what to do about it; empty if that is not known.
Message explanation_of(const Overlap& overlap);
std::string_view key_of(Overlap::Cause cause);

/// "default stream", "stream 2", with its process and GPU where there are several.
std::string stream_name(const Timeline& timeline, size_t stream);
/// "add", "4 MiB to the device", "waits for a stream".
std::string activity_name(const Activity& activity);

}  // namespace ww
