#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "bridge.hpp"

namespace ww::shim {

/// Loads the runtime library and calls `factory` in it.
template <class Interface>
Interface& connect(const char* factory) {
    const char* path = std::getenv(bridge::kLibraryVariable);
    void* library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void* function = library == nullptr ? nullptr : dlsym(library, factory);
    if (function == nullptr) {
        // In English, since the catalogues come with the library.
        std::fprintf(stderr, "warpwatch: error: %s\n",
                     path == nullptr ? "this program must be started by warpwatch" : dlerror());
        std::_Exit(1);
    }
    return *reinterpret_cast<Interface* (*)()>(function)();
}

inline bridge::LaunchCall call_of(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared,
                                  cudaStream_t stream, bool cooperative = false) {
    return {function,   {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, arguments, stream,
            cooperative};
}

/// The value of a launch attribute; null if the launch does not set it.
inline const cudaLaunchAttributeValue* attribute_of(const cudaLaunchConfig_t& config, cudaLaunchAttributeID id) {
    for (unsigned i = 0; i < config.numAttrs; ++i) {
        if (config.attrs[i].id == id) return &config.attrs[i].val;
    }
    return nullptr;
}

inline bridge::LaunchCall call_of(const cudaLaunchConfig_t& config, const void* function, void** arguments) {
    const auto* cooperative = attribute_of(config, cudaLaunchAttributeCooperative);
    bridge::LaunchCall call = call_of(function, config.gridDim, config.blockDim, arguments, config.dynamicSmemBytes,
                                      config.stream, cooperative != nullptr && cooperative->cooperative != 0);
    if (const auto* cluster = attribute_of(config, cudaLaunchAttributeClusterDimension))
        call.cluster = {cluster->clusterDim.x, cluster->clusterDim.y, cluster->clusterDim.z};
    return call;
}

}  // namespace ww::shim
