// Textures and surfaces.
#include "show.hpp"

constexpr int kThreads = 256;
enum Shape { kLine, kPlane, kVolume, kLayers, kCube, kGather };

template <Shape S>
__global__ void sample(cudaTextureObject_t texture, float scale, float4* out) {
    const int t = threadIdx.x;
    const float x = (t % 37 / 16.0f - 0.63f) * scale, y = (t % 23 / 11.0f - 0.4f) * scale,
                z = (t % 13 / 7.0f - 0.3f) * scale;
    if (S == kLine) out[t] = tex1D<float4>(texture, x);
    if (S == kPlane) out[t] = tex2D<float4>(texture, x, y);
    if (S == kVolume) out[t] = tex3D<float4>(texture, x, y, z);
    if (S == kLayers) out[t] = tex2DLayered<float4>(texture, x, y, t % 4);
    if (S == kCube) out[t] = texCubemap<float4>(texture, x - 0.5f, y - 0.6f, z - 0.55f);
    if (S == kGather) out[t] = tex2Dgather<float4>(texture, x, y, 1);
}

__global__ void fetch(cudaTextureObject_t texture, int2* out) {
    out[threadIdx.x] = tex1Dfetch<int2>(texture, threadIdx.x * 3 - 10);
}

__global__ void paint(cudaSurfaceObject_t surface, int* out) {
    const int x = threadIdx.x % 16 - 2, y = threadIdx.x / 16 - 2;
    out[threadIdx.x] = surf2Dread<int>(surface, 4 * x, y, cudaBoundaryModeClamp) ^
                       surf2Dread<int>(surface, 4 * x, y + 1, cudaBoundaryModeZero) >> 1;
    __syncthreads();
    surf2Dwrite(x * y, surface, 4 * x, y, cudaBoundaryModeZero);
}

cudaResourceDesc filled_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {scattered(4096), 256, extent.width, 8};
    copy.dstArray = resource.res.array.array;
    copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
    copy.kind = kAcross;
    cudaMemcpy3D(&copy);
    return resource;
}

/// Filtered values are summed, and shown to the digits that the simulator promises.
template <Shape S>
void try_out(const char* name, const cudaResourceDesc& resource, bool normalizes = false) {
    float4* out = (float4*)zeros(4 * kThreads);
    for (int mode = 0; mode < 6; ++mode) {
        cudaTextureDesc sampling{};
        for (auto& edge : sampling.addressMode) edge = cudaTextureAddressMode(mode < 4 ? mode : 2 * mode - 7);
        sampling.normalizedCoords = mode < 4;
        sampling.readMode = cudaTextureReadMode(normalizes);
        printf("%s %d:", name, mode);
        for (const auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            cudaTextureObject_t texture = 0;
            sampling.filterMode = filter;
            cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
            sample<S><<<1, kThreads>>>(texture, mode < 4 ? 1 : 8, out);
            float all[4 * kThreads];
            cudaMemcpy(all, out, sizeof all, kDown);
            double sum = 0;
            for (const float one : all) sum += fabs(one);
            filter == cudaFilterModePoint || S == kGather ? printf(" %08x", digest(out, sizeof all))
                                                          : printf(" %.2g", sum);
            cudaDestroyTextureObject(texture);
        }
        puts("");
    }
}

void sampling() {
    const auto floats = cudaCreateChannelDesc<float4>();
    try_out<kLine>("line", filled_array(floats, {8, 0, 0}));
    try_out<kPlane>("plane", filled_array(floats, {7, 5, 0}));
    try_out<kPlane>("halves", filled_array(cudaCreateChannelDescHalf4(), {8, 8, 0}));
    try_out<kPlane>("bytes", filled_array(cudaCreateChannelDesc<uchar4>(), {8, 8, 0}), true);
    try_out<kPlane>("shorts", filled_array(cudaCreateChannelDesc<short4>(), {8, 8, 0}), true);
    try_out<kVolume>("volume", filled_array(floats, {8, 4, 4}));
    try_out<kLayers>("layers", filled_array(floats, {8, 8, 4}, cudaArrayLayered));
    try_out<kCube>("cube", filled_array(floats, {8, 8, 6}, cudaArrayCubemap));
    try_out<kGather>("gather", filled_array(floats, {8, 8, 0}, cudaArrayTextureGather));
    cudaResourceDesc rows{cudaResourceTypePitch2D};
    rows.res.pitch2D = {scattered(1024), floats, 8, 6, 256};
    try_out<kPlane>("rows", rows);
}

void objects() {
    int* out = zeros(2 * kThreads);
    cudaResourceDesc line{cudaResourceTypeLinear}, told;
    line.res.linear = {scattered(1024), cudaCreateChannelDesc<short2>(), 2000};
    cudaTextureDesc plain{}, filtered{};
    filtered.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture = 0;
    SHOW(cudaCreateTextureObject(&texture, &line, &plain, nullptr));
    fetch<<<1, kThreads>>>(texture, (int2*)out);
    VALUE(digest(out, 8 * kThreads));
    GIVES(cudaGetTextureObjectResourceDesc(&told, texture), told.res.linear.sizeInBytes);
    SHOW(cudaDestroyTextureObject(texture));

    const cudaResourceDesc image =
        filled_array(cudaCreateChannelDesc<int>(), {12, 8, 0}, cudaArraySurfaceLoadStore);
    const cudaArray_t array = image.res.array.array;
    cudaSurfaceObject_t surface = 0;
    SHOW(cudaCreateTextureObject(&texture, &image, &filtered, nullptr));
    SHOW(cudaCreateSurfaceObject(&surface, &line));
    SHOW(cudaCreateSurfaceObject(&surface, &image));
    paint<<<1, kThreads>>>(surface, out);
    VALUE(digest(out, 4 * kThreads));
    SHOW(cudaMemcpy2DToArray(array, 8, 1, out, 64, 16, 3, kAcross));
    GIVES(cudaMemcpy2DFromArray(out, 48, array, 0, 0, 48, 8, kAcross), digest(out, 384));
    SHOW(cudaMemcpy2DToArray(array, 40, 0, out, 64, 16, 1, kAcross));
    cudaExtent extent;
    GIVES(cudaArrayGetInfo(nullptr, &extent, nullptr, array), extent.height);
    cudaArray_t other;
    const cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
    SHOW(cudaMallocArray(&other, &three, 8, 8));
    SHOW(cudaDestroySurfaceObject(surface));
    SHOW(cudaFreeArray(array));
}

int main() {
    SECTION(sampling);
    SECTION(objects);
}
