#include "sim/profile_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "base/error.hpp"
#include "base/json_limits.hpp"
#include "base/text.hpp"
#include "capture/limits.hpp"

namespace ww::sim {
namespace {

using Json = nlohmann::json;

/// A number's group says where it came from.
constexpr std::array<std::string_view, 3> kGroups{"measured", "data_sheet", "estimated"};

struct NumberKey {
    std::string_view name;
    std::variant<uint32_t*, uint64_t*, double*> place;
    double least = 0;
    double most = 0;
    std::string_view example;
    uint32_t step = 1;      ///< of a whole number
    bool is_wanted = true;  ///< it is needed, and has not been read
};

std::vector<NumberKey> number_keys(Profile& profile) {
    constexpr double kMostCycles = 1e6;
    constexpr double kMostShared = 1 << 26;
    Device& device = profile.device;
    Speeds& speeds = profile.speeds;
    return {
        {"architecture", &device.architecture, 30, 999, "86"},
        {"sm_count", &device.sm_count, 1, limits::kSms, "132"},
        {"max_blocks_per_sm", &device.max_blocks_per_sm, 1, 128, "32"},
        {"max_threads_per_sm", &device.max_threads_per_sm, 1024, 4096, "2048", kWarpSize},
        {"registers_per_sm", &device.registers_per_sm, 1024, 1 << 24, "65536"},
        {"shared_per_sm", &device.shared_per_sm, 1024, kMostShared, "233472"},
        {"shared_reserved_per_block", &device.shared_reserved_per_block, 0, kMostShared, "1024"},
        {"memory", &device.memory, 1 << 20, 1e13, "85899345920"},
        {"clock_ghz", &device.clock_ghz, 0.001, 100, "1.98"},
        {"bandwidth_gbs", &device.bandwidth_gbs, 0.01, 1e6, "3352"},
        {"memory_bus_bits", &profile.memory_bus_bits, 8, 1 << 16, "384", 8, false},
        {"launch_ns", &speeds.launch_ns, 0, 1e9, "3000"},
        {"block_start_ns", &device.block_start_ns, 0, 1e6, "0.6"},
        {"block_turnover", &speeds.block_turnover, 0, kMostCycles, "200"},
        {"alu_latency", &speeds.alu_latency, 0, kMostCycles, "4"},
        {"special_latency", &speeds.special_latency, 0, kMostCycles, "20"},
        {"shared_latency", &speeds.shared_latency, 0, kMostCycles, "28"},
        {"l2_latency", &speeds.l2_latency, 0, kMostCycles, "270"},
        {"dram_latency", &speeds.dram_latency, 0, kMostCycles, "600"},
        {"branch_latency", &speeds.branch_latency, 0, kMostCycles, "14"},
        {"barrier_latency", &speeds.barrier_latency, 0, kMostCycles, "22"},
        {"f32_issue", &speeds.f32_issue, 0.01, kMostCycles, "1"},
        {"f64_issue", &speeds.f64_issue, 0.01, kMostCycles, "2"},
        {"l2_bytes", &speeds.l2_bytes, 0, 1e13, "52428800"},
        {"l2_sectors_per_cycle", &speeds.l2_sectors_per_cycle, 0.01, 1e6, "80"},
        {"dram_efficiency", &speeds.dram_efficiency, 0.01, 1, "0.8"},
        {"mma_latency", &speeds.mma_latency, 0, kMostCycles, "24.9", 1, false},
        {"mma_issue", &speeds.mma_issue, 0, kMostCycles, "6.17", 1, false},
        {"mma_f64_issue", &speeds.mma_f64_issue, 0, kMostCycles, "16", 1, false},
        {"wgmma_latency", &speeds.wgmma_latency, 0, kMostCycles, "53.4", 1, false},
        {"wgmma_issue", &speeds.wgmma_issue, 0, kMostCycles, "4.03", 1, false},
        {"bulk_latency", &speeds.bulk_latency, 0, kMostCycles, "25.3", 1, false},
        {"mbarrier_latency", &speeds.mbarrier_latency, 0, kMostCycles, "47.2", 1, false},
        {"cluster_barrier_latency", &speeds.cluster_barrier_latency, 0, kMostCycles, "327", 1, false},
        {"cluster_shared_latency", &speeds.cluster_shared_latency, 0, kMostCycles, "190", 1, false},
        {"texture_latency", &speeds.texture_latency, 0, kMostCycles, "48.9", 1, false},
        {"integer_issue", &speeds.integer_issue, 0.01, kMostCycles, "2", 1, false},
        {"multiply_issue", &speeds.multiply_issue, 0.01, kMostCycles, "2", 1, false},
        {"special_issue", &speeds.special_issue, 0.01, kMostCycles, "8", 1, false},
        {"barrier_warp_cycles", &speeds.barrier_warp_cycles, 0, kMostCycles, "2", 1, false},
        {"constant_cycles", &speeds.constant_cycles, 0, kMostCycles, "2", 1, false},
        {"shared_float_atomic_cycles", &speeds.shared_float_atomic_cycles, 0, kMostCycles, "3.45", 1, false},
        {"l1_latency", &speeds.l1_latency, 0, kMostCycles, "36", 1, false},
        {"l1_bytes", &speeds.l1_bytes, 0, kMostShared, "262144", 1, false},
        {"l1_lines_per_cycle", &speeds.l1_lines_per_cycle, 1, kMostCycles, "4", 1, false},
        {"loads_in_flight", &speeds.loads_in_flight, 1, kMostCycles, "64", 1, false},
        {"lines_in_flight", &speeds.lines_in_flight, 1, kMostCycles, "1024", 1, false},
        {"port_read_cycles", &speeds.port_read_cycles, 0, kMostCycles, "0.5", 1, false},
        {"port_write_cycles", &speeds.port_write_cycles, 0, kMostCycles, "1", 1, false},
        {"l2_usable", &speeds.l2_usable, 0, 1, "0.65", 1, false},
        {"l2_spread", &speeds.l2_spread, 0, kMostCycles, "30", 1, false},
        {"l2_line_cost", &speeds.l2_line_cost, 0, kMostCycles, "1.9", 1, false},
        {"l2_write_cost", &speeds.l2_write_cost, 0, kMostCycles, "2", 1, false},
        {"l2_atomic_cost", &speeds.l2_atomic_cost, 0, kMostCycles, "3", 1, false},
        {"float_atomic_cycles", &speeds.float_atomic_cycles, 0, kMostCycles, "3.45", 1, false},
        {"integer_atomic_cycles", &speeds.integer_atomic_cycles, 0, kMostCycles, "1.45", 1, false},
        {"atomic_sector_cycles", &speeds.atomic_sector_cycles, 0, kMostCycles, "1.25", 1, false},
        {"dram_line_bytes", &speeds.dram_line_bytes, 0, kMostCycles, "104", 1, false},
        {"dram_write_cost", &speeds.dram_write_cost, 0, kMostCycles, "1.13", 1, false},
        {"dram_spread", &speeds.dram_spread, 0, kMostCycles, "175", 1, false},
        {"dram_write_latency", &speeds.dram_write_latency, 0, kMostCycles, "1300", 1, false},
        {"turnover_warp_cycles", &speeds.turnover_warp_cycles, 0, kMostCycles, "2", 1, false},
        {"dram_queue_latency", &speeds.dram_queue_latency, 0, kMostCycles, "400", 1, false},
    };
}

std::string shown(const Json& value) {
    if (value.is_structured()) return value.is_array() ? "[…]" : "{…}";
    return printable(value.dump());
}

void read_number(const NumberKey& key, const Json& value) {
    const double number = value.is_number() ? value.get<double>() : NAN;
    const bool fits = number >= key.least && number <= key.most;
    if (std::holds_alternative<double*>(key.place)) {
        if (!fits) {
            reject(say("profile.not-number",
                       "{key} is {value}, and should be a number from {least} to {most}, such as {example}",
                       key.name, shown(value), fmt::format("{}", key.least), fmt::format("{}", key.most),
                       key.example));
        }
    } else if (!fits || number != std::floor(number)) {
        reject(say("profile.not-whole",
                   "{key} is {value}, and should be a whole number from {least} to {most}, such as {example}",
                   key.name, shown(value), static_cast<uint64_t>(key.least), static_cast<uint64_t>(key.most),
                   key.example));
    } else if (static_cast<uint64_t>(number) % key.step != 0) {
        reject(say("profile.not-multiple", "{key} is {value}, and should be a multiple of {step}", key.name,
                   shown(value), key.step));
    }
    std::visit([&]<class T>(T* place) { *place = static_cast<T>(number); }, key.place);
}

[[noreturn]] void refuse_key(const std::string& key, const std::vector<std::string>& known) {
    const std::string meant = closest(key, known);
    reject(meant.empty() ? say("profile.unknown-key", "{key} is not one of the keys here, which are {keys}",
                               printable(key), list_of(known, List::Style::all))
                         : say("profile.misspelt-key", "there is no key {key}. Did you mean {meant}?",
                               printable(key), meant));
}

/// The parser would let the last of two equal keys win without a word.
Json parse_strictly(std::string_view text) {
    if (!is_modest_json(text)) reject(say("profile.too-deep", "it is impossibly deep or long"));
    std::set<std::string> seen;
    try {
        return Json::parse(text, [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
            if (event == Json::parse_event_t::key && !seen.insert(parsed.get<std::string>()).second)
                reject(say("profile.twice", "{key} is given twice", printable(parsed.get<std::string>())));
            return true;
        });
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();  // after the library's own number for it
        reject(say("profile.not-json", "it is not JSON: {cause}", printable(cause.substr(cause.find(' ') + 1))));
    }
}

void read_group(const std::string& group, const Json& json, std::vector<NumberKey>& keys) {
    if (!json.is_object())
        reject(say("profile.not-group", "{key} is {value}, and should be an object that holds numbers", group,
                   shown(json)));
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const NumberKey& key : keys) names.emplace_back(key.name);
    for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
        const auto key = std::ranges::find(keys, name, &NumberKey::name);
        if (key == keys.end()) refuse_key(name, names);
        read_number(*key, value);
        key->is_wanted = false;
    }
}

void read_other(const std::string& key, const Json& value, Profile& profile) {
    if (key == "name") {
        if (!value.is_string() || value.get_ref<const std::string&>().empty())
            reject(
                say("profile.not-text", "{key} is {value}, and should be some text in quotes", key, shown(value)));
        profile.device.name = printable(value.get_ref<const std::string&>());
    } else if (key == "keeps_order") {
        if (!value.is_boolean())
            reject(say("profile.not-flag", "{key} is {value}, and should be true or false", key, shown(value)));
        profile.keeps_order = value.get<bool>();
    } else {
        refuse_key(key, {"name", "keeps_order", "measured", "data_sheet", "estimated"});
    }
}

/// For a profile that does not say. Only stacked memory is so fast.
uint32_t guessed_bus_bits(const Device& device) { return device.bandwidth_gbs > 1200 ? 5120 : 256; }

}  // namespace

Profile parse_profile(std::string_view text) {
    const Json json = parse_strictly(text);
    if (!json.is_object())
        reject(say("profile.not-object", "it should be one JSON object, like those in devices/"));
    Profile profile;
    std::vector<NumberKey> keys = number_keys(profile);
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
        if (std::ranges::count(kGroups, key) > 0) {
            read_group(key, value, keys);
        } else if (std::ranges::count(keys, key, &NumberKey::name) > 0) {
            reject(say("profile.ungrouped", "{key} should stand under measured, data_sheet or estimated", key));
        } else {
            read_other(key, value, profile);
        }
    }
    if (const auto missing = std::ranges::find(keys, true, &NumberKey::is_wanted); missing != keys.end())
        reject(say("profile.missing", "it gives no {key}, such as {example}", missing->name, missing->example));

    Device& device = profile.device;
    if (device.name.empty()) reject(say("profile.no-name", "it gives no name"));
    if (device.shared_reserved_per_block >= device.shared_per_sm)
        reject(say("profile.all-reserved", "shared_reserved_per_block should be less than shared_per_sm"));
    device.shared_per_block_opt_in = device.shared_per_sm - device.shared_reserved_per_block;
    device.shared_per_block = std::min(device.shared_per_block, device.shared_per_block_opt_in);
    if (profile.speeds.l1_bytes == 0) profile.speeds.l1_bytes = device.shared_per_sm * 1.125;
    if (profile.memory_bus_bits == 0) profile.memory_bus_bits = guessed_bus_bits(device);
    return profile;
}

}  // namespace ww::sim
