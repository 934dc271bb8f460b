// The textures and tensor maps that a program describes, as the simulator wants them.
#pragma once

#include "kernel/textures.hpp"
#include "runtime/simulated_memory.hpp"

namespace ww::runtime {

Texture texture_from(const bridge::TextureFacts& facts);

/// Fills the 128 bytes of a CUtensorMap. False where the driver refuses.
bool encode_tensor_map(void* bytes, const bridge::TensorFacts& facts);

}  // namespace ww::runtime
