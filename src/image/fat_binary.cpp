#include "image/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <cstring>

#include "base/error.hpp"

namespace ww::image {
namespace {

struct FatHeader {
    static constexpr uint32_t kMagic = 0xBA55ED50;

    uint32_t magic;
    uint16_t version;
    uint16_t own_bytes;
    uint64_t member_bytes;
};

struct MemberHeader {
    static constexpr uint16_t kPtx = 1;
    static constexpr uint16_t kCubin = 2;
    static constexpr uint64_t kLz4 = 0x2000;
    static constexpr uint64_t kZstd = 0x8000;
    static constexpr uint64_t kSpecific = 0x100000;

    uint16_t kind;
    uint16_t version;
    uint32_t own_bytes;
    uint64_t padded_bytes;
    uint32_t packed_bytes;
    uint32_t options_offset;
    uint32_t isa;
    uint32_t architecture;
    uint32_t name_offset;
    uint32_t name_bytes;
    uint64_t flags;
    uint64_t reserved;
    uint64_t unpacked_bytes;
};

void require_sound(bool holds) {
    if (!holds) fail(say("image.damaged", "its fat binary is damaged, or of an unknown form"));
}

template <class Header>
Header header_of(std::string_view bytes) {
    require_sound(bytes.size() >= sizeof(Header));
    Header header;
    bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
    return header;
}

}  // namespace

std::string Member::contents() const {
    constexpr uint64_t kMostBytes = uint64_t{1} << 30;
    require_sound(bytes <= kMostBytes);
    std::string text = packing == Packing::none ? std::string(stored) : std::string(bytes, '\0');
    if (packing == Packing::zstd)
        require_sound(ZSTD_decompress(text.data(), bytes, stored.data(), stored.size()) == bytes);
    if (packing == Packing::lz4)
        require_sound(LZ4_decompress_safe(stored.data(), text.data(), static_cast<int>(stored.size()),
                                          static_cast<int>(bytes)) == static_cast<int>(bytes));
    if (kind == Kind::ptx) text.resize(std::strlen(text.c_str()));
    return text;
}

uint64_t fat_binary_bytes(std::string_view bytes) {
    if (bytes.size() < sizeof(FatHeader)) return 0;
    const auto header = header_of<FatHeader>(bytes);
    return header.magic == FatHeader::kMagic ? header.own_bytes + header.member_bytes : 0;
}

std::vector<Member> members_of(std::string_view fat_binary) {
    const auto whole = header_of<FatHeader>(fat_binary);
    require_sound(whole.own_bytes <= fat_binary.size() &&
                  whole.member_bytes <= fat_binary.size() - whole.own_bytes);
    std::vector<Member> members;
    for (std::string_view rest = fat_binary.substr(whole.own_bytes, whole.member_bytes); !rest.empty();) {
        const auto header = header_of<MemberHeader>(rest);
        require_sound(header.own_bytes >= sizeof header && header.own_bytes <= rest.size() &&
                      header.padded_bytes <= rest.size() - header.own_bytes);
        Member member{.kind = header.kind == MemberHeader::kPtx ? Member::Kind::ptx : Member::Kind::cubin,
                      .architecture = header.architecture,
                      .is_specific = (header.flags & MemberHeader::kSpecific) != 0,
                      .stored = rest.substr(header.own_bytes, header.padded_bytes),
                      .bytes = header.padded_bytes};
        if ((header.flags & (MemberHeader::kLz4 | MemberHeader::kZstd)) != 0) {
            member.packing =
                (header.flags & MemberHeader::kZstd) != 0 ? Member::Packing::zstd : Member::Packing::lz4;
            member.stored = member.stored.substr(0, header.packed_bytes);
            member.bytes = header.unpacked_bytes;
        }
        if (header.kind == MemberHeader::kPtx || header.kind == MemberHeader::kCubin) members.push_back(member);
        rest.remove_prefix(header.own_bytes + header.padded_bytes);
    }
    return members;
}

}  // namespace ww::image
