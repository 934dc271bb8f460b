// PyCUDA is linked with these, so it cannot be imported unless they exist. Each fails, with a warning that names
// it.
#include "stand_in/api.hpp"

#define WW_LACKING(name) \
    WW_DRIVER name() { return refuse_call(#name); }

namespace ww::stand_in {

// NOLINTBEGIN(readability-identifier-naming)
// clang-format off
WW_LACKING(cuArray3DCreate_v2) WW_LACKING(cuArray3DGetDescriptor_v2) WW_LACKING(cuArrayCreate_v2)
WW_LACKING(cuArrayDestroy) WW_LACKING(cuArrayGetDescriptor_v2) WW_LACKING(cuCtxAttach)
WW_LACKING(cuCtxDisablePeerAccess) WW_LACKING(cuCtxEnablePeerAccess) WW_LACKING(cuCtxGetApiVersion)
WW_LACKING(cuCtxGetCacheConfig) WW_LACKING(cuCtxGetSharedMemConfig) WW_LACKING(cuCtxSetCacheConfig)
WW_LACKING(cuCtxSetSharedMemConfig) WW_LACKING(cuDeviceCanAccessPeer) WW_LACKING(cuDeviceGetByPCIBusId)
WW_LACKING(cuDeviceGetPCIBusId) WW_LACKING(cuIpcCloseMemHandle) WW_LACKING(cuIpcGetEventHandle)
WW_LACKING(cuIpcGetMemHandle) WW_LACKING(cuIpcOpenEventHandle) WW_LACKING(cuIpcOpenMemHandle_v2)
WW_LACKING(cuLaunch) WW_LACKING(cuLaunchGrid) WW_LACKING(cuLaunchGridAsync) WW_LACKING(cuLinkAddData_v2)
WW_LACKING(cuLinkAddFile_v2) WW_LACKING(cuLinkComplete) WW_LACKING(cuLinkCreate_v2) WW_LACKING(cuLinkDestroy)
WW_LACKING(cuMemAllocPitch_v2) WW_LACKING(cuMemHostGetFlags) WW_LACKING(cuMemcpy2DAsync_v2)
WW_LACKING(cuMemcpy2DUnaligned_v2) WW_LACKING(cuMemcpy2D_v2) WW_LACKING(cuMemcpy3DAsync_v2)
WW_LACKING(cuMemcpy3DPeer) WW_LACKING(cuMemcpy3DPeerAsync) WW_LACKING(cuMemcpy3D_v2) WW_LACKING(cuMemcpyAtoA_v2)
WW_LACKING(cuMemcpyAtoD_v2) WW_LACKING(cuMemcpyAtoH_v2) WW_LACKING(cuMemcpyDtoA_v2) WW_LACKING(cuMemcpyHtoA_v2)
WW_LACKING(cuMemcpyPeer) WW_LACKING(cuMemcpyPeerAsync) WW_LACKING(cuMemsetD16Async) WW_LACKING(cuMemsetD16_v2)
WW_LACKING(cuMemsetD2D16Async) WW_LACKING(cuMemsetD2D16_v2) WW_LACKING(cuMemsetD2D32Async)
WW_LACKING(cuMemsetD2D32_v2) WW_LACKING(cuMemsetD2D8Async) WW_LACKING(cuMemsetD2D8_v2)
WW_LACKING(cuModuleGetSurfRef) WW_LACKING(cuModuleGetTexRef) WW_LACKING(cuModuleLoad) WW_LACKING(cuParamSetSize)
WW_LACKING(cuParamSetTexRef) WW_LACKING(cuParamSetf) WW_LACKING(cuParamSeti) WW_LACKING(cuParamSetv)
WW_LACKING(cuProfilerInitialize) WW_LACKING(cuProfilerStart) WW_LACKING(cuProfilerStop)
WW_LACKING(cuStreamAttachMemAsync) WW_LACKING(cuSurfRefGetArray) WW_LACKING(cuSurfRefSetArray)
WW_LACKING(cuTexRefCreate) WW_LACKING(cuTexRefDestroy) WW_LACKING(cuTexRefGetAddressMode)
WW_LACKING(cuTexRefGetAddress_v2) WW_LACKING(cuTexRefGetArray) WW_LACKING(cuTexRefGetFilterMode)
WW_LACKING(cuTexRefGetFlags) WW_LACKING(cuTexRefGetFormat) WW_LACKING(cuTexRefSetAddress2D_v3)
WW_LACKING(cuTexRefSetAddressMode) WW_LACKING(cuTexRefSetAddress_v2) WW_LACKING(cuTexRefSetArray)
WW_LACKING(cuTexRefSetFilterMode) WW_LACKING(cuTexRefSetFlags) WW_LACKING(cuTexRefSetFormat)
// clang-format on
// NOLINTEND(readability-identifier-naming)

}  // namespace ww::stand_in
