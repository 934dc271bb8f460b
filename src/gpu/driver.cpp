#include "gpu/driver.hpp"

#include "base/error.hpp"
#include "base/locations.hpp"
#include "forward/call.hpp"

namespace ww::gpu {
namespace {

Message describe_with(const Driver& api, Status status) {
    const char* name = nullptr;
    const char* text = nullptr;
    if (api.error_name(status, &name) != kSuccess || api.error_text(status, &text) != kSuccess) {
        return note("gpu.unknown-status", status);
    }
    return verbatim(std::string(text) + " (" + name + ")");
}

Driver load_driver() {
    const SharedLibrary library = driver_library();
    Driver api{};
    library.bind(api.init, "cuInit");
    library.bind(api.version, "cuDriverGetVersion");
    library.bind(api.error_name, "cuGetErrorName");
    library.bind(api.error_text, "cuGetErrorString");
    library.bind(api.device_count, "cuDeviceGetCount");
    library.bind(api.device_at, "cuDeviceGet");
    library.bind(api.device_name, "cuDeviceGetName");
    library.bind(api.device_memory, "cuDeviceTotalMem_v2");
    library.bind(api.device_attribute, "cuDeviceGetAttribute");
    library.bind(api.retain_context, "cuDevicePrimaryCtxRetain");
    library.bind(api.current_context, "cuCtxGetCurrent");
    library.bind(api.use_context, "cuCtxSetCurrent");
    library.bind(api.context_device, "cuCtxGetDevice");
    library.bind(api.limit, "cuCtxGetLimit");
    library.bind(api.set_limit, "cuCtxSetLimit");
    library.bind(api.memory_info, "cuMemGetInfo_v2");
    library.bind(api.allocate, "cuMemAlloc_v2");
    library.bind(api.release, "cuMemFree_v2");
    library.bind(api.pointer_attribute, "cuPointerGetAttribute");
    library.bind(api.set_bytes, "cuMemsetD8Async");
    library.bind(api.upload, "cuMemcpyHtoD_v2");
    library.bind(api.download, "cuMemcpyDtoH_v2");
    library.bind(api.copy, "cuMemcpyAsync");
    library.bind(api.load_module, "cuModuleLoadDataEx");
    library.bind(api.unload_module, "cuModuleUnload");
    library.bind(api.module_function, "cuModuleGetFunction");
    library.bind(api.module_global, "cuModuleGetGlobal_v2");
    library.bind(api.texture_resource, "cuTexObjectGetResourceDesc");
    library.bind(api.function_attribute, "cuFuncGetAttribute");
    library.bind(api.set_function_attribute, "cuFuncSetAttribute");
    library.bind(api.set_cache_preference, "cuFuncSetCacheConfig");
    library.bind(api.blocks_per_sm, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    library.bind(api.launch, "cuLaunchKernelEx");
    library.bind(api.function_module, "cuFuncGetModule");
    library.bind(api.create_event, "cuEventCreate");
    library.bind(api.destroy_event, "cuEventDestroy_v2");
    library.bind(api.record_event, "cuEventRecord");
    library.bind(api.query_event, "cuEventQuery");
    library.bind(api.synchronize, "cuCtxSynchronize");
    library.bind(api.elapsed_ms, "cuEventElapsedTime");
    const Status status = api.init(0);
    if (status == kNoDevice)
        fail(say("gpu.none", "the NVIDIA driver finds no GPU (check nvidia-smi and CUDA_VISIBLE_DEVICES)"));
    if (status != kSuccess)
        fail(say("gpu.driver-fails", "the NVIDIA driver does not start: {cause}", describe_with(api, status)));
    return api;
}

}  // namespace

SharedLibrary driver_library() {
    const auto library = SharedLibrary::open({environment(forward::kDriverVariable).value_or("libcuda.so.1")});
    if (!library) fail(say("gpu.no-driver", "there is no NVIDIA driver here (libcuda.so.1 was not found)"));
    return *library;
}

Path driver_path() {
    Dl_info place{};
    dladdr(reinterpret_cast<void*>(driver().init), &place);
    return absolute(Path(place.dli_fname));
}

const Driver& driver() {
    static const Driver api = load_driver();
    return api;
}

Message describe(Status status) { return describe_with(driver(), status); }

void check(Status status, NoteId<1> failure) {
    if (status != kSuccess) fail(note(failure, describe(status)));
}

}  // namespace ww::gpu
