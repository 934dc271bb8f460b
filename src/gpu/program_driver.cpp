#include "gpu/program_driver.hpp"

namespace ww::gpu {
namespace {

ProgramDriver load_program_driver() {
    const SharedLibrary library = driver_library();
    ProgramDriver api{};
    library.find(api.function_name, "cuFuncGetName");
    library.find(api.kernel_name, "cuKernelGetName");
    library.bind(api.kernel_function, "cuKernelGetFunction");
    library.bind(api.library_managed, "cuLibraryGetManaged");
    library.bind(api.create_stream, "cuStreamCreate");
    library.bind(api.destroy_stream, "cuStreamDestroy_v2");
    library.bind(api.stream_flags, "cuStreamGetFlags");
    library.bind(api.finish_stream, "cuStreamSynchronize");
    library.bind(api.await_event, "cuStreamWaitEvent");
    library.bind(api.is_capturing, "cuStreamIsCapturing");
    library.bind(api.exchange_capture_mode, "cuThreadExchangeStreamCaptureMode");
    library.bind(api.download_on, "cuMemcpyDtoHAsync_v2");
    library.bind(api.copy_box, "cuMemcpy3DAsync_v2");
    library.bind(api.call_host, "cuLaunchHostFunc");
    library.bind(api.clone_graph, "cuGraphClone");
    library.bind(api.destroy_graph, "cuGraphDestroy");
    library.bind(api.find_in_clone, "cuGraphNodeFindInClone");
    library.bind(api.graph_nodes, "cuGraphGetNodes");
    library.bind(api.dependencies, "cuGraphNodeGetDependencies");
    library.bind(api.dependents, "cuGraphNodeGetDependentNodes");
    library.bind(api.add_edges, "cuGraphAddDependencies");
    library.bind(api.node_type, "cuGraphNodeGetType");
    library.bind(api.kernel_node, "cuGraphKernelNodeGetParams_v2");
    library.bind(api.set_kernel_node, "cuGraphKernelNodeSetParams_v2");
    library.bind(api.node_attribute, "cuGraphKernelNodeGetAttribute");
    library.bind(api.copy_node, "cuGraphMemcpyNodeGetParams");
    library.bind(api.fill_node, "cuGraphMemsetNodeGetParams");
    library.bind(api.host_node, "cuGraphHostNodeGetParams");
    library.bind(api.child_graph, "cuGraphChildGraphNodeGetGraph");
    library.bind(api.awaited_event, "cuGraphEventWaitNodeGetEvent");
    library.bind(api.recorded_event, "cuGraphEventRecordNodeGetEvent");
    library.bind(api.add_event_node, "cuGraphAddEventRecordNode");
    library.bind(api.instantiate, "cuGraphInstantiateWithFlags");
    library.bind(api.executable_flags, "cuGraphExecGetFlags");
    library.bind(api.launch_graph, "cuGraphLaunch");
    library.bind(api.destroy_executable, "cuGraphExecDestroy");
    library.bind(api.fill_rows[0], "cuMemsetD2D8Async");
    library.bind(api.fill_rows[1], "cuMemsetD2D16Async");
    library.bind(api.fill_rows[2], "cuMemsetD2D32Async");
    return api;
}

}  // namespace

const ProgramDriver& program_driver() {
    static const ProgramDriver api = load_program_driver();
    return api;
}

}  // namespace ww::gpu
