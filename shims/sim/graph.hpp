#pragma once

#include <algorithm>

#include "objects.hpp"
#include "work.hpp"

namespace ww::shim {

using Nodes = std::vector<cudaGraphNode_t>;

inline bool contains(const Nodes& nodes, cudaGraphNode_t node) {
    return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

}  // namespace ww::shim

struct CUgraphNode_st : ww::shim::Object {
    cudaGraph_t graph = nullptr;
    ww::shim::SharedWork work;
    ww::shim::Nodes dependencies;
    ww::shim::Nodes dependents;
    cudaGraphNode_t original = nullptr;  ///< that this is a clone of
};

struct CUgraph_st : ww::shim::Object {
    ww::shim::Nodes nodes;  ///< in the order of their making
};

namespace ww::shim {

cudaGraphNode_t add_node(CUgraph_st& graph, const Nodes& dependencies, const SharedWork& work);
void destroy_graph(CUgraph_st& graph);

/// Each node after those that it depends on. Fails if there is a cycle.
Nodes in_running_order(const CUgraph_st& graph);

/// A node of a graph that has been instantiated, or made another's child.
struct Step {
    cudaGraphNode_t node = nullptr;  ///< only a name, since the graph may be gone
    SharedWork work;
    std::vector<size_t> dependencies;  ///< among the steps
    bool is_enabled = true;
};

/// In running order.
std::vector<Step> steps_of(cudaGraph_t graph);
/// One at a time. On the timeline, each starts when those that it depends on have ended.
void run_steps(const std::vector<Step>& steps);

/// What an executable graph does for a node of the graph that it was made from.
SharedWork& work_in(cudaGraphExec_t exec, cudaGraphNode_t node);

/// A node keeps its type.
inline void replace_work(SharedWork& current, const SharedWork& next) {
    require(current->type == next->type);
    current = next;
}

}  // namespace ww::shim
