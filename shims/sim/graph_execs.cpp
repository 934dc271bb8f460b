// Executable graphs. One runs its nodes one at a time, in an order that their edges allow.

#include "streams.hpp"

using namespace ww::shim;

struct CUgraphExec_st : Object {
    std::vector<Step> steps;  ///< in running order
    unsigned long long flags = 0;
};

std::vector<Step> ww::shim::steps_of(cudaGraph_t graph) {
    std::vector<Step> steps;
    std::map<cudaGraphNode_t, size_t> index;
    for (cudaGraphNode_t node : in_running_order(known(graph))) {
        index[node] = steps.size();
        Step& step = steps.emplace_back(Step{node, node->work, {}});
        for (cudaGraphNode_t earlier : node->dependencies) step.dependencies.push_back(index[earlier]);
    }
    return steps;
}

void ww::shim::run_steps(const std::vector<Step>& steps) {
    ww::bridge::Timeline& timeline = gpu().timeline();
    const double start = timeline.position();
    double last = start;
    std::vector<double> ends;
    for (const Step& step : steps) {
        double ready = start;
        for (const size_t earlier : step.dependencies) ready = std::max(ready, ends[earlier]);
        timeline.move_to(ready);
        if (step.is_enabled) step.work->run();
        last = std::max(last, ends.emplace_back(timeline.position()));
    }
    timeline.move_to(last);
}

namespace {

Step& step_of(cudaGraphExec_t exec, cudaGraphNode_t node) {
    for (Step& step : known(exec).steps) {
        if (step.node == node) return step;
    }
    throw Failure{cudaErrorInvalidValue};
}

bool& switch_of(cudaGraphExec_t exec, cudaGraphNode_t node) {
    Step& step = step_of(exec, node);
    const cudaGraphNodeType type = step.work->type;
    require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy || type == cudaGraphNodeTypeMemset);
    return step.is_enabled;
}

cudaGraphExecUpdateResultInfo difference(const std::vector<Step>& old, const std::vector<Step>& fresh) {
    if (old.size() != fresh.size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    for (size_t i = 0; i < old.size(); ++i) {
        if (old[i].dependencies != fresh[i].dependencies)
            return {cudaGraphExecUpdateErrorTopologyChanged, fresh[i].node, nullptr};
        if (old[i].work->type != fresh[i].work->type)
            return {cudaGraphExecUpdateErrorNodeTypeChanged, fresh[i].node, nullptr};
    }
    return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

}  // namespace

SharedWork& ww::shim::work_in(cudaGraphExec_t exec, cudaGraphNode_t node) { return step_of(exec, node).work; }

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
    return in_context([&] {
        require(exec != nullptr);
        require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagDeviceLaunch |
                                 cudaGraphInstantiateFlagUseNodePriority);
        std::vector<Step> steps = steps_of(graph);
        *exec = create<CUgraphExec_st>();
        (*exec)->steps = std::move(steps);
        (*exec)->flags = flags;
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiateWithFlags(exec, graph, flags);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags) {
    return answer([&] { at(flags) = known(exec).flags; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    return answer([&] { destroy(known(exec)); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    return in_context([&] {
        known(exec);
        require_not_capturing(stream);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    return in_context([&] {
        require_not_capturing(stream);
        struct Launching {
            Launching() { gpu().timeline().begin_graph(); }
            ~Launching() { gpu().timeline().end_graph(); }
        };
        const std::vector<Step>& steps = known(exec).steps;
        const Launching launching;
        run_steps(steps);
    });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
    return in_context([&] {
        const std::vector<Step> fresh = steps_of(graph);
        at(info) = difference(known(exec).steps, fresh);
        require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
        for (size_t i = 0; i < fresh.size(); ++i) exec->steps[i].work = fresh[i].work;
    });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned is_enabled) {
    return answer([&] { switch_of(exec, node) = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned* is_enabled) {
    return answer([&] { at(is_enabled) = switch_of(exec, node) ? 1 : 0; });
}
