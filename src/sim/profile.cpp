#include "sim/profile.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "sim/profile_file.hpp"

namespace ww::sim {

std::vector<std::string> profile_names() { return shipped_names("devices", ".json"); }

Profile load_profile(const std::string& name) {
    const Path path =
        extension_of(name) == ".json" ? Path(name) : data_directory() / "devices" / (lower_case(name) + ".json");
    if (extension_of(name) != ".json" && !exists(path)) {
        reject(say("profile.unknown",
                   "there is no device profile '{name}'. Choose one of {names}, or give a .json file.", name,
                   list_of(profile_names())));
    }
    const std::string text = read_file(path, 1 << 20);
    try {
        return parse_profile(text);
    } catch (const Error& error) {
        reject(say("profile.unusable", "cannot use the device profile {file}: {reason}", path, error.message()));
    }
}

Profile profile_like(const Device& device) {
    std::vector<Profile> all;
    for (const std::string& name : profile_names()) all.push_back(load_profile(name));
    if (all.empty()) all.push_back(load_profile("h100"));
    Profile profile = std::ranges::min(all, {}, [&](const Profile& one) {
        const Device& other = one.device;
        return std::tuple(one.keeps_order, other.name != device.name,
                          std::abs(static_cast<int>(other.architecture) - static_cast<int>(device.architecture)),
                          std::abs(other.bandwidth_gbs - device.bandwidth_gbs));
    });
    const Device known = std::exchange(profile.device, device);
    profile.device.name = known.name;
    if (device.bandwidth_gbs <= 0) profile.device.bandwidth_gbs = known.bandwidth_gbs;
    profile.speeds.l2_sectors_per_cycle *= share(device.sm_count, known.sm_count);
    return profile;
}

}  // namespace ww::sim
