#pragma once

#include <array>
#include <atomic>

#include "base/files.hpp"
#include "base/log.hpp"
#include "capture/capture.hpp"
#include "request/request.hpp"
#include "spool/deeds.hpp"
#include "target/debug_build.hpp"

namespace ww {

/// What warpwatch tells a program before it starts.
struct Briefing {
    Request request;
    Capture outline;  ///< the capture without its launches
    std::string lesson;
    log::Level log_threshold = log::Level::info;
    Path catalogues;
    std::string language;  ///< its tag
};

/// The folder through which warpwatch and a running program talk. The program adds each launch as it happens, so
/// that a crash loses nothing that was recorded.
class Spool {
public:
    static constexpr const char* kVariable = "WARPWATCH_SPOOL";
    static constexpr size_t kMostEntries = 4096;

    /// A file that all the program's processes map, so its numbers are saved as soon as they change.
    struct Tally {
        uint64_t entries = 0;  ///< numbers given out. A process may have died before it used its own
        std::array<uint64_t, kMostEntries> later_launches{};  ///< that each entry stands for
        DeedTable deeds;

        size_t next_number() { return std::atomic_ref(entries)++; }
        void count(size_t number) { ++std::atomic_ref(later_launches[std::min(number, kMostEntries - 1)]); }
    };

    explicit Spool(Path folder) : folder_(std::move(folder)) {}

    // For warpwatch.
    void create(const Briefing& briefing, const DebugBuild& debug = {}) const;
    Capture collect() const;

    // For the program.
    Briefing briefing() const;
    DebugBuild debug_build() const;
    /// `entry` holds one launch, recorded or not. Its number comes from the tally.
    void add(size_t number, const Capture& entry) const;
    /// Takes back an entry that has turned out not to be true.
    void withdraw(size_t number) const;
    Tally& map_tally() const;
    static void unmap(Tally* tally);
    /// The number of a source that a program which came already built has turned out to have. `known` is brought up
    /// to date with those that any of its processes have found. Nothing if there are too many.
    std::optional<uint32_t> share_source(SourceFile file, std::vector<SourceFile>& known) const;

private:
    Path entry_path(size_t number) const { return folder_ / (std::to_string(number) + ".wwcap"); }
    Path source_path(size_t number) const { return folder_ / (std::to_string(number) + ".source"); }
    void read_sources(std::vector<SourceFile>& known) const;
    Path unit_path(size_t number) const { return folder_ / (std::to_string(number) + ".ptx"); }

    Path folder_;
};

}  // namespace ww
