// What the barriers view adds for a block whose warps wait for more than its barrier.
#pragma once

#include "analysis/roles.hpp"
#include "scene/scene.hpp"
#include "views/subject.hpp"

namespace ww::viz {

/// The subject's block as rows, with the warps of each role together.
class WarpRoles {
public:
    explicit WarpRoles(const Subject& subject);

    const std::vector<HandOff>& hand_offs() const { return hand_offs_; }
    /// Null for a barrier of the whole block. `event` is a position in Launch::events.
    const HandOff* hand_off_at(size_t event) const;
    bool has_several() const { return roles_.size() > 1; }
    Rect row_of(uint32_t warp, const Rect& plot) const;

    /// To the left of the warps' own names.
    void draw_names(Scene& scene, const Rect& column) const;
    /// From each signal to the end of the wait that it was for.
    void draw_arrows(Scene& scene, const Rect& plot, const Scale& x) const;
    void add_to_legend(const Theme& theme, std::vector<LegendEntry>& entries) const;
    /// For the pointer: what ended it.
    std::string cause_of(const HandOff& hand_off) const;

    /// The longest waiting, and what it is for. Empty if that takes less than `least` of its role's time.
    Message title(double least) const;

private:
    size_t role_of(size_t warp) const;
    Message name_of(const Role& role) const;
    Message awaited_by(const Role& role, Awaited awaited) const;
    bool has_arrow(const HandOff& hand_off) const;

    Subject subject_;  ///< a copy, since the scene's hit regions outlive the drawing
    std::vector<HandOff> hand_offs_;
    std::vector<Role> roles_;
};

/// A wait for threads looks like one at a barrier, one for a copy is paler, and one for a product is pale work.
/// `hand_off` may be null.
BoxStyle wait_style(const Theme& theme, const HandOff* hand_off);

}  // namespace ww::viz
