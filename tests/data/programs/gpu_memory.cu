// Adds one, in place, to memory of every origin and through pointers of every origin. Each line must end in 1.
// A kernel whose name starts with `timed` is safe to repeat, and any other is not.
#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <cstring>

#define DRIVER(name) reinterpret_cast<decltype(&name)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))
#define BUMP(name) \
    __global__ void name(int* p) { *p += 1; }

BUMP(timed_plain)
BUMP(timed_3d)
BUMP(timed_pitched)
BUMP(timed_async)
BUMP(timed_pool)
BUMP(timed_managed)
BUMP(timed_pinned)
BUMP(once_registered)
BUMP(once_exported)
BUMP(timed_driver)
BUMP(once_mapped_by_hand)
BUMP(once_next_door)
BUMP(once_other_unit)

struct View {
    int length;
    int* data;
};
struct __attribute__((packed)) Packed {
    char tag;
    int* data;
};

__device__ int counter;
__device__ int* device_pointer;
__constant__ int* constant_pointer;
int* other_units_variable();

__device__ __noinline__ int* advance(int* p, size_t by) { return p + by; }

__global__ void timed_struct(View view) { view.data[view.length - 1] += 1; }
__global__ void timed_variable() { counter += 1; }
__global__ void timed_static(int* out) {
    static int calls = 10;
    *out = ++calls - 11;
}
__global__ void timed_call(int* p, size_t by) { *advance(p, by) += 1; }
__global__ void timed_scatter(char* p, const size_t* where) { p[*where] += 1; }
__global__ void timed_optional(int* p, int* unwanted) {
    *p += 1;
    if (unwanted) *unwanted = 0;
}
__global__ void timed_reader(int* p, const int* unseen) { *p += 1 + *unseen; }
__global__ void timed_integer(uintptr_t p) { *reinterpret_cast<int*>(p) += 1; }
__global__ void timed_table(int** table) { **table += 1; }
__global__ void timed_texture(int* p, cudaTextureObject_t texture) { *p = tex1Dfetch<int>(texture, 0) + 1; }
__global__ void once_struct(View view) { view.data[view.length - 1] += 1; }
__global__ void once_packed(Packed packed) { *packed.data += 1; }
__global__ void once_integer(uintptr_t p) { *reinterpret_cast<int*>(p) += 1; }
__global__ void once_halves(unsigned low, unsigned high) {
    *reinterpret_cast<int*>(uintptr_t{high} << 32 | low) += 1;
}
__global__ void once_scrambled(const uintptr_t* p, uintptr_t key) { *reinterpret_cast<int*>(*p ^ key) += 1; }
__global__ void once_table(int** table) { **table += 1; }
__global__ void once_table_of_variables(int** table) { **table += 1; }
__global__ void once_device_pointer() { *device_pointer += 1; }
__global__ void once_constant_pointer() { *constant_pointer += 1; }
__global__ void once_surface(cudaSurfaceObject_t surface) {
    surf1Dwrite(surf1Dread<int>(surface, 0) + 1, surface, 0);
}

/// Runs the launch on a zero at `p`, and prints what it leaves.
#define SHOW(p, ...)                                                                     \
    do {                                                                                 \
        int value = 0;                                                                   \
        cudaMemcpy(p, &value, sizeof value, cudaMemcpyDefault);                          \
        __VA_ARGS__;                                                                     \
        cudaDeviceSynchronize();                                                         \
        cudaMemcpy(&value, p, sizeof value, cudaMemcpyDefault);                          \
        printf("%s %s %d\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()), value); \
    } while (false)

template <class T>
T* on_device(T value) {
    T* p;
    cudaMalloc(&p, 512);
    cudaMemset(p, 0, 512);
    cudaMemcpy(p, &value, sizeof value, cudaMemcpyDefault);
    return p;
}

int* from_driver() {
    CUdeviceptr address;
    DRIVER(cuMemAlloc_v2)(&address, 512);
    return reinterpret_cast<int*>(address);
}

int* mapped_by_hand() {
    constexpr size_t kBytes = 2 << 20;
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address;
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    DRIVER(cuMemCreate)(&handle, kBytes, &properties, 0);
    DRIVER(cuMemAddressReserve)(&address, kBytes, 0, 0, 0);
    DRIVER(cuMemMap)(address, kBytes, 0, handle, 0);
    DRIVER(cuMemSetAccess)(address, kBytes, &access, 1);
    return reinterpret_cast<int*>(address);
}

void pointers_into_saved_memory() {
    int* p = on_device(0);
    int** table = on_device(p);
    const size_t* zero = on_device(size_t{0});
    SHOW(p, timed_table<<<1, 1>>>(table));
    SHOW(p, timed_plain<<<1, 1>>>(p));
    SHOW(p, timed_struct<<<1, 1>>>({1, p}));
    SHOW(p, timed_call<<<1, 1>>>(p, 0));
    SHOW(p, timed_scatter<<<1, 1>>>(reinterpret_cast<char*>(p), zero));
    SHOW(p, timed_optional<<<1, 1>>>(p, nullptr));
    SHOW(p, timed_integer<<<1, 1>>>(reinterpret_cast<uintptr_t>(p)));
    SHOW(p, timed_static<<<1, 1>>>(p), timed_static<<<1, 1>>>(p));

    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {p, cudaCreateChannelDesc<int>(), sizeof(int)};
    cudaTextureDesc reading{};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    SHOW(p, timed_texture<<<1, 1>>>(p, texture));

    cudaGetSymbolAddress(reinterpret_cast<void**>(&p), counter);
    SHOW(p, timed_variable<<<1, 1>>>());
}

void pointers_into_other_memory() {
    int* seen = on_device(0);
    int* p = mapped_by_hand();
    SHOW(p, once_next_door<<<1, 1>>>(p));
    const auto bits = reinterpret_cast<uintptr_t>(p);
    SHOW(p, once_struct<<<1, 1>>>({1, p}));
    SHOW(p, once_packed<<<1, 1>>>({0, p}));
    SHOW(p, once_integer<<<1, 1>>>(bits));
    SHOW(p, once_halves<<<1, 1>>>(bits, bits >> 32));
    const uintptr_t* scrambled = on_device(~bits);
    SHOW(p, once_scrambled<<<1, 1>>>(scrambled, ~uintptr_t{0}));

    int* const null = nullptr;
    cudaMemcpyToSymbol(constant_pointer, &p, sizeof p);
    SHOW(p, once_constant_pointer<<<1, 1>>>());
    cudaMemcpyToSymbol(constant_pointer, &null, sizeof null);
    cudaMemcpyToSymbol(device_pointer, &p, sizeof p);
    SHOW(p, once_device_pointer<<<1, 1>>>());
    cudaMemcpyToSymbol(device_pointer, &null, sizeof null);
    int** table = on_device(p);
    SHOW(p, once_table<<<1, 1>>>(table));
    cudaMemset(p, 0, sizeof *p);
    SHOW(seen, timed_reader<<<1, 1>>>(seen, p));

    p = other_units_variable();
    cudaMemcpy(table, &p, sizeof p, cudaMemcpyDefault);
    SHOW(p, once_table_of_variables<<<1, 1>>>(table));
    SHOW(p, once_other_unit<<<1, 1>>>(p));
}

void ways_to_allocate() {
    int* p;
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, make_cudaExtent(16, 3, 2));
    p = reinterpret_cast<int*>(static_cast<char*>(volume.ptr) + 5 * volume.pitch);
    SHOW(p, timed_3d<<<1, 1>>>(p));
    size_t pitch;
    cudaMallocPitch(&p, &pitch, 16, 2);
    SHOW(p, timed_pitched<<<1, 1>>>(p));
    cudaMallocAsync(&p, 4, nullptr);
    SHOW(p, timed_async<<<1, 1>>>(p));
    cudaMemPool_t pool;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMallocFromPoolAsync(&p, 4, pool, nullptr);
    SHOW(p, timed_pool<<<1, 1>>>(p));
    cudaMallocManaged(&p, 4);
    SHOW(p, timed_managed<<<1, 1>>>(p));
    cudaMallocHost(&p, 4);
    SHOW(p, timed_pinned<<<1, 1>>>(p));

    void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cudaHostRegister(page, 4096, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&p, page, 0);
    SHOW(p, once_registered<<<1, 1>>>(p));
    p = on_device(0);
    cudaIpcMemHandle_t handle;
    cudaIpcGetMemHandle(&handle, p);
    SHOW(p, once_exported<<<1, 1>>>(p));
    p = from_driver();
    SHOW(p, timed_driver<<<1, 1>>>(p));
    p = mapped_by_hand();
    SHOW(p, once_mapped_by_hand<<<1, 1>>>(p));
}

void surface() {
    int value = 0;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 1, 0, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, &value, 4, 4, 1, cudaMemcpyHostToDevice);
    cudaSurfaceObject_t object;
    cudaCreateSurfaceObject(&object, &resource);
    once_surface<<<1, 1>>>(object);
    cudaMemcpy2DFromArray(&value, 4, resource.res.array.array, 0, 0, 4, 1, cudaMemcpyDeviceToHost);
    printf("surface %s %d\n", cudaGetErrorName(cudaGetLastError()), value);
}

int main() {
    pointers_into_saved_memory();
    pointers_into_other_memory();
    ways_to_allocate();
    surface();
}
