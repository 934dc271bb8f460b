#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/shape.hpp"
#include "capture/values.hpp"

// What was looked for while a program ran, and what was seen. Findings put these facts into words, and add advice.
namespace ww::checks {

/// What can be looked for. Captures hold the numbers, so a new one comes last.
enum class Check : uint8_t {
    bounds,
    shared_races,
    global_races,
    uninitialized_reads,
    unwritten_outputs,
    aliased_shared,
    barriers,
    shuffles,
    faults,
    host_sync,
    api_errors,
    expected_outputs,
};

/// One thread's use of memory.
struct Witness {
    uint64_t block = 0;  ///< linear indices, as is the next
    uint32_t thread = 0;
    SourceLine line;
    SourceLine called_from;  ///< for inlined code
    Operation operation = Operation::load;
    uint64_t offset = 0;  ///< in bytes, from the start of Incident::memory
    uint32_t bytes = 0;
    uint32_t phase = 0;  ///< the barriers that its block had passed
    bool has_value = false;
    uint64_t value = 0;

    bool operator==(const Witness&) const = default;
};

/// Some bytes of Incident::memory.
struct Extent {
    uint64_t offset = 0;
    uint64_t bytes = 0;

    bool operator==(const Extent&) const = default;
};

/// Whether an index is as far before its array as only an int that has wrapped round would be.
inline bool has_overflowed(int64_t index) { return index < -(int64_t{1} << 24) && index >= INT32_MIN; }

/// One mistake, as a check saw it.
struct Incident {
    static constexpr uint64_t kNoLaunch = UINT64_MAX;

    Check check = Check::bounds;
    Message what;   ///< a note, whose id tells the sorts of this mistake apart
    Message cause;  ///< likewise for why it happened; empty if that could not be seen
    SourceLine line;
    SourceLine other_line;  ///< where the cause lies, or the fix belongs

    uint64_t ordinal = kNoLaunch;  ///< as in Launch, whether or not that was recorded
    std::string kernel;
    LaunchShape shape;

    values::Array memory;  ///< of no bytes, if it is about none
    std::vector<Witness> witnesses;
    std::vector<Extent> extents;  ///< ascending; all that is affected, or the first of it
    uint64_t elements = 0;        ///< that are affected
    uint64_t threads = 0;

    bool operator==(const Incident&) const = default;
    /// The search for gaps finds them in inputs too.
    bool is_unread_input() const { return what.id().starts_with("unread."); }
};

/// A check was made, or was meant to be.
struct Coverage {
    Check check = Check::bounds;
    bool was_made = true;
    Message gap;                ///< why it was not, or what it left out; empty if it saw everything
    bool is_rehearsed = false;  ///< it was made in a simulated run, before a GPU ran the launch

    bool operator==(const Coverage&) const = default;
};

struct Results {
    std::vector<Incident> incidents;
    std::vector<Coverage> coverage;

    bool operator==(const Results&) const = default;
    bool empty() const { return incidents.empty() && coverage.empty(); }
    bool has_made(Check check) const;
    /// Leaves out coverage that it has already.
    void add(Results more);
};

}  // namespace ww::checks
