#pragma once

#include <array>

#include "analysis/index_map.hpp"
#include "analysis/values/indexing.hpp"
#include "views/subject.hpp"

namespace ww::viz {

/// The record that a thread wrote, or if its block was not sampled, what the launch's shape implies.
Thread thread_facts(const Launch& launch, size_t block, uint32_t thread);

/// Whether it exited at the kernel's first branch.
bool is_turned_away(const Launch& launch, size_t block, uint32_t thread);

/// The branch that turned some threads away, among the blocks that a figure is likely to show.
std::optional<SourceLine> guard_line(const Subject& subject);

/// A name, its definition, the same with its numbers put in, and the result. The middle two may be empty.
using Sum = std::array<std::string, 4>;

/// What CUDA itself defines for the subject's thread: blockIdx, threadIdx, its linear index, its warp and its lane.
std::vector<Sum> hardware_indices(const Subject& subject);

/// The same accesses as the map's, among the launch's values.
std::optional<values::Target> target_of(const Subject& subject, const IndexMap& map);

/// The subject's thread's; empty if its block has no values.
values::Indexing indexing_of(const Subject& subject, std::optional<values::Target> target = {});

/// "i = 9": the kernel's own index variables, for threads' cells.
class ThreadLabels {
public:
    explicit ThreadLabels(const Subject& subject, std::optional<values::Target> target = {})
        : subject_(subject), target_(target) {}

    /// None for a block that has no values.
    std::vector<std::string> of(size_t block, uint32_t thread);

private:
    const Subject& subject_;
    std::optional<values::Target> target_;
    std::optional<values::Indexer> indexer_;
};

}  // namespace ww::viz
