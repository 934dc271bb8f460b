#include "capture/capture.hpp"

#include <array>

#include <fmt/core.h>

#include "base/text.hpp"

namespace ww {

std::string_view to_string(Origin origin) { return origin == Origin::measured ? "measured" : "simulated"; }

std::string_view to_string(Unrecorded::Cause cause) {
    constexpr std::array kNames{"skipped", "invalid", "bad-address", "fault"};
    return kNames[static_cast<size_t>(cause)];
}

std::string_view Capture::text_of(SourceLine line) const {
    if (!line.known() || line.file >= sources.size()) return {};
    std::string_view rest = sources[line.file].text;
    for (uint32_t number = 1; number < line.line; ++number) {
        const size_t end = rest.find('\n');
        if (end == std::string_view::npos) return {};
        rest.remove_prefix(end + 1);
    }
    return trim(rest.substr(0, rest.find('\n')));
}

std::string Capture::name_of(SourceLine line) const {
    if (!line.known()) return "an unknown line";
    if (line.file == 0 || line.file >= sources.size()) return fmt::format("line {}", line.line);
    return fmt::format("{}:{}", sources[line.file].name, line.line);
}

std::string Capture::name_of(const Site& site) const {
    if (!site.called_from.known()) return name_of(site.where);
    return fmt::format("{} (called from {})", name_of(site.where), name_of(site.called_from));
}

}  // namespace ww
