#include "views/parts/lane_styles.hpp"

namespace ww::viz {

BoxStyle style_of(const Theme& theme, LaneState state) {
    switch (state) {
        case LaneState::running: return {.fill = theme.running};
        case LaneState::other_path: return {.fill = theme.other_path, .texture = Texture::diagonal};
        case LaneState::at_barrier: return {.fill = theme.barrier, .texture = Texture::vertical};
        case LaneState::exited: return {.fill = theme.exited};
        case LaneState::absent: return {.stroke = theme.muted.faded(0.6F), .dashed = true};
        default: return {.fill = theme.panel, .texture = Texture::dots};
    }
}

Phrase label_of(LaneState state) {
    switch (state) {
        case LaneState::running: return phrase("running");
        case LaneState::other_path: return phrase("on the other path");
        case LaneState::at_barrier: return phrase("waiting at a barrier");
        case LaneState::exited: return phrase("exited");
        case LaneState::absent: return phrase("no thread");
        case LaneState::unknown: break;
    }
    return phrase("not recorded");
}

LegendEntry legend_for(const Theme& theme, LaneState state) {
    return {style_of(theme, state), tr(label_of(state))};
}

}  // namespace ww::viz
