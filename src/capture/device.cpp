#include "capture/device.hpp"

#include <algorithm>

#include "base/catalogue.hpp"
#include "capture/amounts.hpp"

namespace ww {

Message Device::title() const {
    if (!resized) return verbatim(translated_if_ours(name));
    return say("device.resized", "{name} with {sms} of {blocks}", translated_if_ours(name), amount::sms(sm_count),
               amount::blocks(max_blocks_per_sm));
}

uint32_t Device::barriers_per_sm() const {
    if (architecture < 90) return 0;
    const bool has_few = architecture == 101 || architecture == 110 || architecture >= 120;
    // A resized device still has one for each block.
    return std::max(has_few ? 24U : 64U, max_blocks_per_sm);
}

}  // namespace ww
