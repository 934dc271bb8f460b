#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture/launch.hpp"
#include "ptx/module.hpp"

namespace ww {

/// Which of the PTX's files are the user's own: the .file number, and its index in Capture::sources.
using FileMap = std::map<uint32_t, uint32_t>;

/// The innermost line of the user's own code at `location`, and the outermost call that it was inlined through.
Site locate(const ptx::Function& function, uint32_t location, const FileMap& files);

/// Whether `statement` makes the warp wait for the rest of its block.
bool waits_at_barrier(const ptx::Statement& statement);

/// Where a kernel's events are recorded. Probes and the simulator both work from this table, so their site
/// numbers agree.
class SiteTable {
public:
    static constexpr uint32_t kNone = UINT32_MAX;

    /// The sites at one instruction.
    struct Point {
        uint32_t path = kNone;             ///< just before it
        uint32_t own = kNone;              ///< the instruction itself, if it is a branch, barrier or exit
        bool leaves_unless_taken = false;  ///< at this `leave`, it is the lanes that do not jump that exit
    };

    /// Covers `kernel` and all that it may call, whatever the probe level.
    SiteTable(const ptx::Module& module, const ptx::Function& kernel, const FileMap& files);

    const std::vector<Site>& sites() const { return sites_; }
    const std::vector<const ptx::Function*>& functions() const { return functions_; }
    Point at(const ptx::Function& function, size_t statement) const { return points_.at(&function)[statement]; }
    /// Whether events at `site` are recorded at `level`. False for kNone.
    bool records(uint32_t site, ProbeLevel level) const;

private:
    void add_function(const ptx::Function& function, const FileMap& files);
    uint32_t add(SiteKind kind, Site site);

    std::vector<const ptx::Function*> functions_;
    std::vector<Site> sites_;
    std::map<const ptx::Function*, std::vector<Point>> points_;
};

}  // namespace ww
