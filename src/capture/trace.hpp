#pragma once

#include <cstdint>

#include "capture/shape.hpp"
#include "capture/units.hpp"

// The records that make up a launch. Every stamp is on the clock of the SM that the record belongs to, shifted so
// that 0 is the moment the launch's first warp started on any SM.
namespace ww {

struct SourceLine {
    uint32_t file = 0;  ///< index into Capture::sources
    uint32_t line = 0;  ///< from 1; 0 when unknown

    auto operator<=>(const SourceLine&) const = default;
    bool known() const { return line != 0; }
};

enum class SiteKind : uint8_t {
    branch,   ///< a conditional jump
    leave,    ///< a conditional jump with one side that exits at once; those lanes count as taken
    path,     ///< the start of a basic block, reached by another set of lanes than ran before
    barrier,  ///< a block-wide barrier that waits
    exit,     ///< the kernel's end
    // The next three are recorded at the memory level, and do not say which lanes are running.
    access,     ///< a load, store or atomic in global or shared memory
    warp_sync,  ///< __syncwarp()
    shuffle,    ///< a shuffle whose result is used whichever lane it came from
    wait,       ///< for anything but a barrier of the whole block. A loop that polls is one
    signal,     ///< something that another's wait may be for
    copy,       ///< a bulk or tensor copy, at the memory level. Each lane that makes one has an event
};

enum class Operation : uint8_t { load, store, atomic };

/// By which kind of instruction memory is reached.
enum class Route : uint8_t {
    plain,
    async_copy,  ///< cp.async, which has a site for its load and one for its store
    matrix,      ///< ldmatrix and stmatrix, and the wmma loads that become them: a lane gives a row for all
    fragment,    ///< any other part of a wmma load or store
    bulk,
    texture,
};

/// What a wait or a signal goes through.
enum class Mechanism : uint8_t {
    named_barrier,  ///< bar.sync and bar.arrive with a count of threads, or with a number in a register
    mbarrier,
    copy_group,  ///< cp.async
    bulk_group,
    wgmma_group,
    cluster_barrier,
    grid_barrier,
    flag,  ///< a word of memory that a loop reads until it changes, or a lock
};
inline constexpr size_t kMechanisms = static_cast<size_t>(Mechanism::flag) + 1;

enum class Signal : uint8_t {
    arrive,
    drop,  ///< arrives, and is not expected again
    init,
    copy,  ///< begins copies, or closes a group of them. What awaits them goes on only once they have landed
};

struct Synchronization {
    Mechanism mechanism = Mechanism::named_barrier;
    Signal signal = Signal::arrive;
    uint16_t groups_left = 0;  ///< that a wait for groups leaves in flight
    bool multicasts = false;   ///< the copy signals the same mbarrier in other blocks too

    bool operator==(const Synchronization&) const = default;
};

/// How ptxas joins an access to shared memory with its neighbours. The one whose address lies `lead` bytes into an
/// aligned stretch of `bytes` makes a request for all of that, and the others make none.
struct Merge {
    uint8_t bytes = 0;  ///< 0 if it stands alone
    uint8_t lead = 0;

    bool operator==(const Merge&) const = default;
};

/// What is known of a memory instruction before it runs.
struct Access {
    static constexpr uint32_t kNoRegion = UINT32_MAX;

    Operation operation = Operation::load;
    uint8_t bytes = 0;  ///< for each lane
    /// Neighbouring instructions whose addresses differ by a constant share one event, at the first one's site.
    /// That site's `followers` says how many of the next sites it stands for.
    uint16_t followers = 0;
    uint32_t offset = 0;          ///< added to the event's addresses
    uint32_t region = kNoRegion;  ///< the one that the address was computed from, in Launch::regions
    bool synchronizes = false;    ///< an atomic, or marked relaxed, acquire or release
    bool observes = false;        ///< it synchronizes, and the kernel uses the value that it read
    uint8_t value_axes = 0;       ///< for a store, the axes of threadIdx that its value depends on: bit 0 for x
    Route route = Route::plain;
    Merge merge;

    bool operator==(const Access&) const = default;
};

enum class ShuffleMode : uint8_t { up, down, butterfly, index };

/// A place in the kernel at which events are recorded.
struct Site {
    SiteKind kind = SiteKind::branch;
    SourceLine where;
    SourceLine called_from;  ///< for inlined code, the line of the outermost call
    uint8_t barrier = 0;     ///< which of the block's 16 barriers; __syncthreads() is 0

    ShuffleMode shuffle = ShuffleMode::up;
    Access access;
    Synchronization sync;  ///< of a wait or a signal

    bool operator==(const Site&) const = default;
    /// Its events have a value for each lane: an address, or the operands of a shuffle or a __syncwarp().
    /// A copy's have a BulkCopy in their place.
    bool has_addresses() const { return kind >= SiteKind::access && !has_object(); }
    bool has_object() const { return kind == SiteKind::wait || kind == SiteKind::signal; }
    /// Its events' lanes are all that are running.
    bool tells_lanes() const { return kind < SiteKind::access || kind == SiteKind::wait; }
    bool waits() const { return kind == SiteKind::barrier || kind == SiteKind::wait; }
    /// It is bar.sync in any of its forms.
    bool is_barrier() const {
        return kind == SiteKind::barrier || (waits() && sync.mechanism == Mechanism::named_barrier);
    }
    bool is_branch() const { return kind == SiteKind::branch || kind == SiteKind::leave; }
};

/// Some lanes of one warp passing a site together.
struct Event {
    Cycles time;  ///< at a barrier or a wait, the arrival
    uint32_t site = 0;
    LaneMask active = 0;
    uint64_t detail = 0;   ///< read through the accessor for the site's kind
    uint32_t pattern = 0;  ///< at a site with addresses: into Launch::patterns

    bool operator==(const Event&) const = default;
    /// The lowest active lane's.
    uint64_t address() const { return detail; }
    LaneMask taken() const { return static_cast<LaneMask>(detail); }
    bool diverged() const { return taken() != 0 && taken() != active; }
    Cycles wait() const { return {static_cast<int64_t>(detail)}; }
    Cycles release() const { return time + wait(); }
    /// At a wait or a signal: a named barrier's number, or where an mbarrier lies, as cluster_offset() has it.
    uint32_t object() const { return pattern; }
    /// At a signal: the arrivals that it makes, or that an mbarrier is to expect.
    uint32_t count() const { return static_cast<uint32_t>(detail); }
};

struct Warp {
    Cycles start;
    Cycles end;                ///< when its last lane exited
    uint32_t first_event = 0;  ///< into Launch::events
    uint32_t event_count = 0;
    uint16_t slot = 0;       ///< %warpid: a hardware slot, not the warp's number in its block
    bool truncated = false;  ///< its later events were dropped

    bool operator==(const Warp&) const = default;
};

struct Block {
    static constexpr uint32_t kNoThreads = UINT32_MAX;

    uint64_t index = 0;                  ///< linear, in the grid
    uint32_t first_thread = kNoThreads;  ///< into Launch::threads
    uint16_t sm = 0;                     ///< %smid
    bool has_events = false;

    bool operator==(const Block&) const = default;
    bool has_threads() const { return first_thread != kNoThreads; }
};

/// What one thread read from its own special registers.
struct Thread {
    Dim3 block_idx;
    Dim3 thread_idx;
    uint16_t linear = 0;  ///< in its block
    uint16_t sm = 0;
    uint16_t slot = 0;  ///< %warpid
    uint8_t lane = 0;
    uint8_t warp = 0;  ///< in its block
    Cycles start;
    Cycles end;

    bool operator==(const Thread&) const = default;
};

}  // namespace ww
