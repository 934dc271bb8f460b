#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "capture/capture.hpp"

// Silence reads as approval, so every report says what was looked for, and what was not.
namespace ww {

/// How far one check went.
struct Scrutiny {
    enum class Extent : uint8_t { whole, part, none };

    checks::Check check = checks::Check::bounds;
    Extent extent = Extent::none;
    std::vector<Message> gaps;  ///< why not whole, each sort of reason once
    bool is_rehearsed = false;  ///< in a simulated run, before a GPU ran the launch
};

using Scrutinies = std::vector<Scrutiny>;

/// For JSON: "global-races", and "whole", "part" or "none".
std::string_view key_of(checks::Check check);
std::string_view key_of(Scrutiny::Extent extent);
/// "global races".
Message name_of(checks::Check check);

/// Of every check that applies, over `launches` of the capture. With all of them, the launches that have no trace
/// count too.
Scrutinies scrutinize(const Capture& capture, std::span<const Launch* const> launches);

/// "Checked: bounds and barriers. In part: global races. Not checked: …".
Message coverage_line(const Scrutinies& all);

/// Each reason for a gap once, as "barriers and shuffles (events were dropped)".
std::vector<Message> shortfalls_in(const Scrutinies& all);

}  // namespace ww
