// Each kind of node: adding one, reading it, and changing it in its graph or in an executable graph.

#include "graph.hpp"

using namespace ww::shim;

namespace {

using Node = cudaGraphNode_t;

void add_to(cudaGraph_t graph, Node* added, const Node* after, size_t count, const SharedWork& work) {
    require(added != nullptr && (after != nullptr || count == 0));
    *added = add_node(known(graph), {after, after + count}, work);
}

void change(Node node, const SharedWork& work) { replace_work(known(node).work, work); }

template <class Kind>
const Kind& work_of(Node node, cudaGraphNodeType type) {
    require(known(node).work->type == type);
    return static_cast<const Kind&>(*node->work);
}

SharedWork kernel_node(const cudaKernelNodeParams* asked) {
    const cudaKernelNodeParams& p = at(asked);
    SharedWork made =
        work<KernelRun>(call_of(p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes, nullptr));
    const cudaError_t status = static_cast<const KernelRun&>(*made).verdict();
    require(status == cudaSuccess, status);
    return made;
}

struct ChildGraph final : Work {
    explicit ChildGraph(cudaGraph_t graph) : Work(cudaGraphNodeTypeGraph), steps_(steps_of(graph)) {}

private:
    void perform() const override { run_steps(steps_); }

    std::vector<Step> steps_;
};

}  // namespace

// The three ways to give a node its work take the same last parameters, from which `made` makes it.
#define ADDS(name, made, ...)                                                                        \
    cudaError_t name(Node* added, cudaGraph_t graph, const Node* after, size_t count, __VA_ARGS__) { \
        return in_context([&] { add_to(graph, added, after, count, made); });                        \
    }
#define SETS(name, made, ...)                           \
    cudaError_t name(Node node, __VA_ARGS__) {          \
        return in_context([&] { change(node, made); }); \
    }
#define SETS_IN_EXEC(name, made, ...)                                        \
    cudaError_t name(cudaGraphExec_t exec, Node node, __VA_ARGS__) {         \
        return in_context([&] { replace_work(work_in(exec, node), made); }); \
    }
#define NODE(kind, setter, form, made, ...)                      \
    ADDS(cudaGraphAdd##kind##Node##form, made, __VA_ARGS__)      \
    SETS(cudaGraph##kind##Node##setter##form, made, __VA_ARGS__) \
    SETS_IN_EXEC(cudaGraphExec##kind##Node##setter##form, made, __VA_ARGS__)

NODE(Kernel, SetParams, , kernel_node(asked), const cudaKernelNodeParams* asked)
NODE(Memset, SetParams, , work<Fill>(at(asked)), const cudaMemsetParams* asked)
NODE(Host, SetParams, , work<HostCall>(at(asked)), const cudaHostNodeParams* asked)
NODE(Memcpy, SetParams, , work<Copy>(at(asked)), const cudaMemcpy3DParms* asked)
NODE(Memcpy, SetParams, 1D, work<Copy>(linear_copy(to, from, bytes, kind)), void* to, const void* from,
     size_t bytes, cudaMemcpyKind kind)
NODE(Memcpy, SetParams, ToSymbol, work<Copy>(copy_to_symbol(symbol, from, bytes, offset, kind)), const void* symbol,
     const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
NODE(Memcpy, SetParams, FromSymbol, work<Copy>(copy_from_symbol(to, symbol, bytes, offset, kind)), void* to,
     const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
NODE(EventRecord, SetEvent, , work<EventUse>(cudaGraphNodeTypeEventRecord, event), cudaEvent_t event)
NODE(EventWait, SetEvent, , work<EventUse>(cudaGraphNodeTypeWaitEvent, event), cudaEvent_t event)
ADDS(cudaGraphAddChildGraphNode, work<ChildGraph>(child), cudaGraph_t child)
SETS_IN_EXEC(cudaGraphExecChildGraphNodeSetParams, work<ChildGraph>(child), cudaGraph_t child)

cudaError_t cudaGraphAddEmptyNode(Node* added, cudaGraph_t graph, const Node* after, size_t count) {
    return answer([&] { add_to(graph, added, after, count, work<Work>(cudaGraphNodeTypeEmpty)); });
}

cudaError_t cudaGraphKernelNodeGetParams(Node node, cudaKernelNodeParams* parameters) {
    return answer([&] {
        const ww::bridge::LaunchCall& call = work_of<KernelRun>(node, cudaGraphNodeTypeKernel).call;
        at(parameters) = {const_cast<void*>(call.function),
                          {call.grid[0], call.grid[1], call.grid[2]},
                          {call.block[0], call.block[1], call.block[2]},
                          static_cast<unsigned>(call.shared),
                          call.arguments,
                          nullptr};
    });
}

cudaError_t cudaGraphMemcpyNodeGetParams(Node node, cudaMemcpy3DParms* parameters) {
    return answer([&] { at(parameters) = work_of<Copy>(node, cudaGraphNodeTypeMemcpy).parameters; });
}

cudaError_t cudaGraphMemsetNodeGetParams(Node node, cudaMemsetParams* parameters) {
    return answer([&] { at(parameters) = work_of<Fill>(node, cudaGraphNodeTypeMemset).parameters; });
}

cudaError_t cudaGraphHostNodeGetParams(Node node, cudaHostNodeParams* parameters) {
    return answer([&] { at(parameters) = work_of<HostCall>(node, cudaGraphNodeTypeHost).parameters; });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(Node node, cudaEvent_t* event) {
    return answer([&] { at(event) = work_of<EventUse>(node, cudaGraphNodeTypeEventRecord).event; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(Node node, cudaEvent_t* event) {
    return answer([&] { at(event) = work_of<EventUse>(node, cudaGraphNodeTypeWaitEvent).event; });
}
