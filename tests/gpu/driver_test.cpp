#include "gpu/driver.hpp"

#include "gpu/packed_arguments.hpp"
#include "gpu/program_driver.hpp"
#include "support/common.hpp"

#if __has_include(<cuda.h>)
#include <cuda.h>
#endif

namespace ww::test {
namespace {

TEST(Driver, OurNumbersAreTheToolkits) {
#if __has_include(<cuda.h>)
    const auto same = [](auto ours, auto theirs) { EXPECT_EQ(static_cast<int>(ours), static_cast<int>(theirs)); };
    using Attribute = gpu::DeviceAttribute;
    same(Attribute::max_threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    same(Attribute::max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z - 2);
    same(Attribute::max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z - 2);
    same(Attribute::shared_per_block, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    same(Attribute::clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    same(Attribute::sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    same(Attribute::has_watchdog, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
    same(Attribute::memory_clock_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
    same(Attribute::memory_bus_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
    same(Attribute::max_threads_per_sm, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    same(Attribute::major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    same(Attribute::minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    same(Attribute::shared_per_sm, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    same(Attribute::registers_per_sm, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
    same(Attribute::shared_per_block_opt_in, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    same(Attribute::max_blocks_per_sm, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
    same(Attribute::shared_reserved_per_block, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
    same(gpu::FunctionAttribute::static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    same(gpu::FunctionAttribute::local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    same(gpu::FunctionAttribute::registers, CU_FUNC_ATTRIBUTE_NUM_REGS);
    same(gpu::FunctionAttribute::max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    same(gpu::FunctionAttribute::carveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    same(gpu::FunctionAttribute::cluster_width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
    same(gpu::FunctionAttribute::cluster_height, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
    same(gpu::FunctionAttribute::cluster_depth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
    same(gpu::FunctionAttribute::any_cluster_size, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
    same(gpu::FunctionAttribute::cluster_policy, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
    same(gpu::Limit::stack_bytes, CU_LIMIT_STACK_SIZE);
    same(gpu::PointerAttribute::memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
    same(gpu::CachePreference::none, CU_FUNC_CACHE_PREFER_NONE);
    same(gpu::LaunchAttribute::Id::cooperative, CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
    same(sizeof(gpu::LaunchAttribute), sizeof(CUlaunchAttribute));
    same(offsetof(gpu::LaunchAttribute, value), offsetof(CUlaunchAttribute, value));
    same(sizeof(gpu::LaunchConfig), sizeof(CUlaunchConfig));
    same(offsetof(gpu::LaunchConfig, attributes), offsetof(CUlaunchConfig, attrs));
    same(gpu::kLaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT);
    same(gpu::JitOption::error_log, CU_JIT_ERROR_LOG_BUFFER);
    same(gpu::JitOption::error_log_bytes, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    same(gpu::kOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
    same(gpu::kNoDevice, CUDA_ERROR_NO_DEVICE);
    same(gpu::kNotReady, CUDA_ERROR_NOT_READY);
    same(gpu::kIllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS);
    same(gpu::kMisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS);
    same(sizeof(gpu::RowCopy), sizeof(CUDA_MEMCPY2D));
    same(offsetof(gpu::RowCopy, width), offsetof(CUDA_MEMCPY2D, WidthInBytes));
    same(sizeof(gpu::BoxCopy), sizeof(CUDA_MEMCPY3D));
    same(offsetof(gpu::BoxCopy, width), offsetof(CUDA_MEMCPY3D, WidthInBytes));
    same(sizeof(gpu::KernelNode), sizeof(CUDA_KERNEL_NODE_PARAMS_v2));
    same(sizeof(gpu::FillNode), sizeof(CUDA_MEMSET_NODE_PARAMS));
    same(gpu::NodeType::record_event, CU_GRAPH_NODE_TYPE_EVENT_RECORD);
    same(gpu::MemoryType::unified, CU_MEMORYTYPE_UNIFIED);
    same(gpu::kNonBlocking, CU_STREAM_NON_BLOCKING);
    same(gpu::kRelaxedCapture, CU_STREAM_CAPTURE_MODE_RELAXED);
    same(gpu::kPtxInput, CU_JIT_INPUT_PTX);
    same(gpu::kParameterBytes, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
#else
    GTEST_SKIP() << "needs the CUDA Toolkit";
#endif
}

}  // namespace
}  // namespace ww::test
