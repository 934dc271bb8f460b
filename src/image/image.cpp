#include "image/image.hpp"

#include <cstring>
#include <optional>

#include "base/numbers.hpp"
#include "image/elf_file.hpp"
#include "image/fat_binary.hpp"

namespace ww::image {
namespace {

constexpr size_t kLongestHeader = 16;

/// What nvcc's host code registers.
struct Wrapper {
    static constexpr std::string_view kMagic = "\xB1\x43\x62\x46";
    static constexpr uint32_t kLinked = 2;

    uint32_t magic;
    uint32_t version;
    const void* image;
    const void* const* parts;  ///< up to a null one
};

std::string_view image_at(const void* start) {
    const auto* first = static_cast<const char*>(start);
    if (const uint64_t bytes = fat_binary_bytes({first, kLongestHeader}); bytes > 0) return {first, bytes};
    return {first, is_elf({first, kLongestHeader}) ? elf_bytes(start) : std::strlen(first)};
}

/// The newest of those that `suits`.
std::optional<Member> best_of(const std::vector<Member>& members, Member::Kind kind, const auto& suits) {
    std::optional<Member> best;
    for (const Member& member : members) {
        if (member.kind != kind || !suits(member)) continue;
        if (!best ||
            std::tie(member.architecture, member.is_specific) > std::tie(best->architecture, best->is_specific))
            best = member;
    }
    return best;
}

}  // namespace

std::vector<std::string_view> images_at(const void* start) {
    if (std::string_view(static_cast<const char*>(start), Wrapper::kMagic.size()) != Wrapper::kMagic)
        return {image_at(start)};
    const auto& wrapper = *static_cast<const Wrapper*>(start);
    std::vector<std::string_view> images{image_at(wrapper.image)};
    for (const auto* part = wrapper.parts;
         wrapper.version == Wrapper::kLinked && part != nullptr && *part != nullptr; ++part)
        images.push_back(image_at(*part));
    return images;
}

bool may_have_ptx(std::string_view image) { return !is_elf(image) || cubin_has_ptx(image); }

std::string ptx_for(std::string_view image, uint32_t architecture, const IsOwnFile& is_own) {
    if (is_elf(image)) return ptx_in_cubin(image, is_own);
    if (fat_binary_bytes(image) == 0) return std::string(image);
    const std::vector<Member> members = members_of(image);
    const auto can_run = [&](const Member& member) {
        return member.is_specific ? member.architecture == architecture : member.architecture <= architecture;
    };
    const auto cubin = best_of(members, Member::Kind::cubin, [&](const Member& member) {
        return can_run(member) && member.architecture / 10 == architecture / 10;
    });
    const auto ptx = best_of(members, Member::Kind::ptx, [&](const Member& member) {
        return cubin ? member.architecture == cubin->architecture && member.is_specific == cubin->is_specific
                     : can_run(member);
    });
    if (ptx) return ptx->contents();
    return cubin ? ptx_in_cubin(cubin->contents(), is_own) : "";
}

std::vector<std::string_view> images_in_executable(std::string_view bytes) {
    constexpr uint64_t kAlignment = 8;
    const ElfFile file(bytes);
    std::vector<std::string_view> images;
    for (std::string_view rest : {file.section(".nv_fatbin"), file.section("__nv_relfatbin")}) {
        while (!rest.empty()) {
            const uint64_t length = fat_binary_bytes(rest);
            if (length > 0) images.push_back(rest.substr(0, length));
            rest.remove_prefix(std::min(std::max(round_up(length, kAlignment), kAlignment), rest.size()));
        }
    }
    return images;
}

}  // namespace ww::image
