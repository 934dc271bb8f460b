// Texture and surface objects.
#include <algorithm>
#include <cstring>

#include "arrays.hpp"
#include "memory.hpp"

using namespace ww::shim;
using ww::bridge::TextureFacts;

namespace {

constexpr size_t kTextureAlignment = 512;
constexpr size_t kTexturePitchAlignment = 32;

struct TextureTable : Object {
    std::map<unsigned long long, std::pair<cudaResourceDesc, cudaTextureDesc>> by_handle;
};

auto& made_textures() { return of_context<TextureTable>().by_handle; }

const std::pair<cudaResourceDesc, cudaTextureDesc>& descriptions_of(unsigned long long handle) {
    require(made_textures().count(handle) > 0);
    return made_textures()[handle];
}

TextureFacts texels_at(void* start, const cudaChannelFormatDesc& format, cudaExtent extent, size_t pitch = 0) {
    const size_t texel = texel_bytes(format);
    const auto side = [](size_t length) { return static_cast<uint32_t>(std::max<size_t>(length, 1)); };
    TextureFacts facts{start,
                       {side(extent.width), side(extent.height), side(extent.depth)},
                       pitch != 0 ? pitch : extent.width * texel};
    facts.kind = static_cast<uint8_t>(format.f);
    facts.channel_bytes = static_cast<uint8_t>(format.x / 8);
    facts.channels = static_cast<uint8_t>(texel / facts.channel_bytes);
    return facts;
}

TextureFacts texels_of(const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) {
        const cudaArray& array = known(resource.res.array.array, cudaErrorInvalidResourceHandle);
        TextureFacts facts = texels_at(array.start, array.format, array.extent);
        facts.is_array = true;
        return facts;
    }
    require(resource.resType == cudaResourceTypeLinear || resource.resType == cudaResourceTypePitch2D);
    const auto& line = resource.res.linear;
    const auto& rows = resource.res.pitch2D;
    const TextureFacts facts =
        resource.resType == cudaResourceTypeLinear
            ? texels_at(line.devPtr, line.desc, {line.sizeInBytes / texel_bytes(line.desc), 1, 1})
            : texels_at(rows.devPtr, rows.desc, {rows.width, rows.height, 1}, rows.pitchInBytes);
    const ww::bridge::Region region = gpu().region_of(facts.start);
    require(region.kind > MemoryKind::pageable &&
            (static_cast<char*>(facts.start) - static_cast<char*>(region.start)) % kTextureAlignment == 0);
    require(resource.resType == cudaResourceTypeLinear || facts.pitch % kTexturePitchAlignment == 0);
    return facts;
}

cudaError_t destroy_texture(unsigned long long handle) {
    return in_context([&] {
        if (made_textures().erase(handle) > 0) gpu().forget_texture(handle);
    });
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
    return in_context([&] {
        if (view != nullptr) gpu().lacks("cudaResourceViewDesc");
        if (at(sampling).sRGB != 0) gpu().lacks("cudaTextureDesc::sRGB");
        TextureFacts facts = texels_of(at(resource));
        const bool is_float = facts.kind == cudaChannelFormatKindFloat;
        const bool is_linear = resource->resType == cudaResourceTypeLinear;
        facts.normalizes_values = sampling->readMode == cudaReadModeNormalizedFloat;
        facts.filters = sampling->filterMode == cudaFilterModeLinear && !is_linear;
        facts.has_normalized_coordinates = sampling->normalizedCoords != 0 && !is_linear;
        require(!facts.normalizes_values || facts.channel_bytes < 4, cudaErrorInvalidNormSetting);
        require(!facts.filters || is_float || facts.normalizes_values, cudaErrorInvalidFilterSetting);
        for (size_t axis = 0; axis < facts.edges.size(); ++axis)
            facts.edges[axis] = static_cast<uint8_t>(sampling->addressMode[axis] % 4);
        std::memcpy(facts.border.data(), sampling->borderColor, sizeof facts.border);
        made_textures()[at(handle) = gpu().add_texture(facts)] = {*resource, *sampling};
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return in_context([&] {
        require(at(resource).resType == cudaResourceTypeArray);
        made_textures()[at(handle) = gpu().add_texture(texels_of(*resource))] = {*resource, {}};
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroy_texture(handle); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroy_texture(handle); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t handle) {
    return in_context([&] { at(resource) = descriptions_of(handle).first; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t handle) {
    return in_context([&] { at(sampling) = descriptions_of(handle).second; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t handle) {
    return cudaGetTextureObjectResourceDesc(resource, handle);
}
