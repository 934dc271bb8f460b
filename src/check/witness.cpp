#include "check/witness.hpp"

namespace ww::check {

uint32_t thread_of(const sim::Group& group, uint32_t lane) { return group.warp * kWarpSize + lane; }

}  // namespace ww::check
