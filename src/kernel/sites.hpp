#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "capture/launch.hpp"
#include "kernel/dataflow.hpp"
#include "kernel/merges.hpp"
#include "ptx/matrix.hpp"
#include "ptx/module.hpp"

namespace ww {

/// Which of the PTX's files are the user's own: the .file number, and its index in Capture::sources.
using FileMap = std::map<uint32_t, uint32_t>;

/// The innermost line of the user's own code at `location`, and the outermost call that it was inlined through.
Site locate(const ptx::Function& function, uint32_t location, const FileMap& files);

/// For each of `functions` that the compiler did not inline and that has no line of the user's, the user's call
/// that leads to it. One that is called from several lines has none.
std::map<const ptx::Function*, Site> calls_into_libraries(const std::vector<const ptx::Function*>& functions,
                                                          const FileMap& files);

/// The place of each statement, or of the latest before it that has one, or else `call`.
std::vector<Site> places_in(const ptx::Function& function, const FileMap& files, const Site& call);

using Spaces = std::map<std::string, ptx::Space>;
/// Those that the function can name.
Spaces variables_in_memory(const ptx::Module& module, const ptx::Function& function);

Operation operation_of(ptx::Memory effect);

/// Unknown for a function that is not the user's own.
SourceLine first_line_of(const ptx::Function& function, const FileMap& files);

/// Whether `statement` makes the warp wait at one of its block's barriers.
bool waits_at_barrier(const ptx::Statement& statement);

/// Whether other lanes may be running after `statement` than before it.
bool may_regroup(const ptx::Statement& statement);

ShuffleMode shuffle_mode(const ptx::Modifiers& modifiers);

/// Whether an instruction reaches memory in a way that has no site.
bool is_unseen(const ptx::Instruction& instruction);

/// cp.async's src-size, or its ignore-src; null if it has neither.
const ptx::Operand* source_limit_of(const ptx::Instruction& copy);
/// Whether that operand is a predicate.
bool is_predicate(const ptx::Function& function, const ptx::Statement& user, const ptx::Operand& operand);

/// Where a kernel's events are recorded. Probes and the simulator both work from this table, so their site
/// numbers agree.
class SiteTable {
public:
    static constexpr uint32_t kNone = UINT32_MAX;

    /// A __shared__ variable that the kernel can reach.
    struct SharedVariable {
        const ptx::Variable* variable = nullptr;
        const ptx::Function* function = nullptr;    ///< null for one of the module's
        const ptx::Statement* statement = nullptr;  ///< its declaration in `function`
    };

    /// The sites at one instruction.
    struct Point {
        uint32_t path = kNone;             ///< just before it
        uint32_t own = kNone;              ///< the instruction itself, if it branches, waits, signals or exits
        bool leaves_unless_taken = false;  ///< at this `leave`, it is the lanes that do not jump that exit
        uint32_t wait = kNone;  ///< of the WaitLoop that it is in, which stands for that loop's paths and branches
        bool polls = false;
        std::optional<bool> ends_wait_if_taken;  ///< at an exit from that loop

        /// At the memory level: a group of accesses, a __syncwarp(), a shuffle or a bulk copy. The pieces of a
        /// matrix have this site and the next ones, as have cp.async's load and store.
        uint32_t memory = kNone;
        ptx::Space space = ptx::Space::generic;  ///< of that group
        std::string_view base;                   ///< the register or variable in its addresses, if any
        int64_t offset = 0;                      ///< added to `base` to give the group's address
        MergedAccess merged;
    };

    /// What a wmma.load or wmma.store does, given its address and its stride.
    struct Tile {
        std::vector<ptx::Piece> pieces;
        uint32_t element_bits = 0;
    };

    /// Covers `kernel` and all that it may call, whatever the probe level.
    SiteTable(const ptx::Module& module, const ptx::Function& kernel, const FileMap& files);

    const std::vector<Site>& sites() const { return sites_; }
    /// Without the memory level's, which come last, unless `level` records them.
    std::vector<Site> sites_for(ProbeLevel level) const;
    const std::vector<SharedVariable>& shared_variables() const { return shared_; }
    /// What each access's address may have been computed from, by site.
    const std::map<uint32_t, Roots>& roots() const { return roots_; }
    const std::vector<const ptx::Function*>& functions() const { return functions_; }
    /// By their first sites.
    const std::map<uint32_t, Tile>& tiles() const { return tiles_; }
    /// Whether events at `level` name places in shared memory.
    bool names_shared_memory(ProbeLevel level) const;
    Point at(const ptx::Function& function, size_t statement) const { return points_.at(&function)[statement]; }
    /// Whether events at `site` are recorded at `level`. False for kNone.
    bool records(uint32_t site, ProbeLevel level) const;

private:
    void add_function(const ptx::Function& function, const FileMap& files);
    void add_wait_loops(const ptx::Function& function, const FileMap& files);
    void find_shared_variables(const ptx::Module& module);
    std::map<std::string, uint64_t> shared_alignments() const;
    void add_memory_sites(const ptx::Module& module, const ptx::Function& function, const FileMap& files);
    void add_transfer(const ptx::Statement& statement, const Site& place, const Dataflow& flow, Point& point);
    uint32_t add(SiteKind kind, Site site);

    std::vector<const ptx::Function*> functions_;
    std::map<const ptx::Function*, Site> calls_;
    std::vector<Site> sites_;
    size_t control_sites_ = 0;
    std::vector<SharedVariable> shared_;
    std::map<uint32_t, Roots> roots_;
    std::map<uint32_t, Tile> tiles_;
    std::map<const ptx::Function*, std::vector<Point>> points_;
};

}  // namespace ww
