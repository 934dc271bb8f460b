#pragma once

#include <map>
#include <span>

#include "gpu/handles.hpp"
#include "gpu/program_driver.hpp"

namespace ww::runtime::attach {

/// A launch as the driver is asked for it.
struct Asked {
    gpu::Handle function = nullptr;  ///< a CUfunction or a CUkernel
    gpu::LaunchConfig config;
    void** arguments = nullptr;
    void** extra = nullptr;
    bool is_cooperative = false;  ///< whatever its attributes say
    bool is_in_graph = false;
};

/// A copy of a program's graph, which stays as it was when that was instantiated.
class Graph {
public:
    struct Node {
        gpu::Handle handle = nullptr;
        gpu::Handle graph = nullptr;  ///< that it is in, which may be a child
        gpu::NodeType type{};
        std::vector<gpu::Handle> dependencies;
        gpu::KernelNode kernel;
        std::vector<gpu::LaunchAttribute> attributes;

        Asked launch_on(gpu::Handle stream) const;
        /// Puts it between two new events.
        std::pair<gpu::Owned, gpu::Owned> bracket() const;
    };

    explicit Graph(gpu::Handle original);

    /// Null if it cannot be copied. Its nodes then have no arguments, and serve only to be counted.
    gpu::Handle handle() const { return copy_.get(); }
    /// Each after those that it depends on, with those of a child graph in its place.
    const std::vector<Node>& nodes() const { return nodes_; }
    /// Why it cannot stand in for the program's; empty if it can.
    const Message& why_not() const { return why_not_; }

    /// Follows a change to the program's executable graph. `node` is one of the original's.
    void set_kernel(gpu::Handle node, const gpu::KernelNode& parameters);
    void update(gpu::Handle original);
    void lose_track() { why_not_ = note("skipped.graph-changed"); }

private:
    void read(gpu::Handle graph);

    gpu::Owned copy_;
    std::map<gpu::Handle, gpu::Handle> twins_;  ///< by the original's nodes
    std::vector<Node> nodes_;
    Message why_not_;
};

}  // namespace ww::runtime::attach
