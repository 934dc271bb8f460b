#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// nvcc's container for a module's code, which has PTX or machine code for each of several GPUs.
namespace ww::image {

struct Member {
    enum class Kind : uint8_t { ptx, cubin };
    enum class Packing : uint8_t { none, lz4, zstd };

    Kind kind = Kind::ptx;
    uint32_t architecture = 0;
    bool is_specific = false;  ///< as sm_90a is
    Packing packing = Packing::none;
    std::string_view stored;
    uint64_t bytes = 0;  ///< once unpacked

    /// Throws Error if it is damaged.
    std::string contents() const;
};

/// The length of the fat binary that `bytes` begin with, of which the header is enough; 0 if there is none.
uint64_t fat_binary_bytes(std::string_view bytes);

/// Throws Error if it is damaged.
std::vector<Member> members_of(std::string_view fat_binary);

}  // namespace ww::image
