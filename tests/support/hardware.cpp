#include "support/hardware.hpp"

#include <fmt/core.h>

#include <zstd.h>

#include "base/text.hpp"

namespace ww::test {

Path recording_path(const std::string& name) { return in_checkout("tests/data/hardware/" + name); }

void save_recording(const std::string& name, const Recording& recording) {
    std::string raw;
    for (const auto& [key, bytes] : recording) {
        raw += fmt::format("{}\n{}\n", key, bytes.size());
        raw.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    std::string packed(ZSTD_compressBound(raw.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), raw.data(), raw.size(), 19));
    create_directories(recording_path(name).parent_path());
    write_file(recording_path(name), packed);
}

Recording load_recording(const std::string& name) {
    const std::string packed = read_file(recording_path(name));
    std::string raw(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
    ZSTD_decompress(raw.data(), raw.size(), packed.data(), packed.size());
    Recording recording;
    for (size_t at = 0; at < raw.size();) {
        const size_t key_end = raw.find('\n', at);
        const size_t start = raw.find('\n', key_end + 1) + 1;
        const auto bytes = std::as_bytes(std::span(raw).subspan(start, std::stoul(raw.substr(key_end + 1, 20))));
        recording[raw.substr(at, key_end - at)] = {bytes.begin(), bytes.end()};
        at = start + bytes.size();
    }
    return recording;
}

std::map<std::string, Request> buffer_requests() {
    const auto small = [](const std::string& target, const LaunchOptions& launch, uint64_t buffer_bytes = 1 << 22) {
        return Request{
            .target = target, .launch = launch, .probes = {ProbeLevel::branches, buffer_bytes}, .repeats = 1};
    };
    return {{"guard", small("vector_add", {.grid = "3", .block = "4", .n = "10"})},
            {"shape_3d", small("index_3d", {.grid = "3x2x2", .block = "5x3x7", .n = "6"})},
            {"even_odd", small("diverge_even_odd", {.block = "64", .n = "128"})},
            {"straggler", small("straggler", {})},
            {"full", small("collatz", {.n = "1024"}, 1 << 15)},
            {"many_sms", small("fma", {.block = "32", .n = "16896"})}};
}

std::string behaviour_of(const JobResult& result) {
    const Launch& launch = result.launch;
    std::string text = fmt::format("{} warps\n", launch.warps.size());
    for (const Bytes& output : result.outputs)
        text += fingerprint({reinterpret_cast<const char*>(output.data()), output.size()}) + "\n";
    std::map<uint32_t, std::pair<uint64_t, uint64_t>> sites;  // visits, and a sum that any changed mask changes
    for (size_t w = 0; w < launch.warps.size(); ++w) {
        for (const Event& event : launch.events_of(launch.warps[w])) {
            const Site& site = launch.site_of(event);
            if (!site.is_branch() && site.kind != SiteKind::barrier) continue;
            ++sites[event.site].first;
            sites[event.site].second +=
                mix_bits(mix_bits(w) ^ (uint64_t{event.active} << 32 | (site.is_branch() ? event.taken() : 0)));
        }
    }
    for (const auto& [site, seen] : sites)
        text +=
            fmt::format("line {}: {} visits, masks {:x}\n", launch.sites[site].where.line, seen.first, seen.second);
    return text;
}

std::vector<Pair> timed_pairs() {
    const auto at = [](const std::string& target, const std::string& n, const std::string& block = "") {
        return Request{
            .target = target, .launch = {.block = block, .n = n}, .whole = true, .probes = {ProbeLevel::schedule}};
    };
    return {{"block size", at("fma", "2^24", "32"), at("fma", "2^24", "33")},
            {"block size", at("fma", "2^22", "64"), at("fma", "2^22", "65")},
            {"block size", at("vector_add", "2^24", "32"), at("vector_add", "2^24", "33")},
            {"block size", at("vector_add", "2^24", "32"), at("vector_add", "2^24", "64")},
            {"block size", at("vector_add", "2^24", "64"), at("vector_add", "2^24", "256")},
            {"tail", at("tail_wave", "wave*block"), at("tail_wave", "(wave+1)*block")},
            {"divergence", at("diverge_by_warp", "2^22", "256"), at("diverge_even_odd", "2^22", "256")},
            {"divergence", at("reduce_sequential", "2^22"), at("reduce_interleaved", "2^22")},
            {"barriers", at("reduce_shuffle", "2^22"), at("reduce_sequential", "2^22")},
            {"conflicts", at("transpose_padded", "4096"), at("transpose_tiled", "4096")},
            {"stride", at("image_rows", "4096"), at("image_columns", "4096")},
            {"stride", at("transpose_padded", "4096"), at("transpose_naive", "4096")}};
}

std::vector<PairTimes> replay_pairs(const sim::Settings& settings) {
    const Recording times = load_recording("times.zst");
    const auto device = values_in<char>(times.at("device"));
    const auto measured = [&](const Request& request) {
        return Nanoseconds{values_in<double>(times.at(command_for(request)))[0]};
    };
    const auto modelled = [&](Request request) {
        request.device =
            std::string(device.begin(), device.end()).find("H200") == std::string::npos ? "h100" : "h200";
        request.whole &= !settings.repeats_first_blocks;
        return record(request, settings).launches[0].plain_time.median();
    };
    std::vector<PairTimes> all;
    for (const Pair& pair : timed_pairs())
        all.push_back(
            {pair, {measured(pair.first), measured(pair.second)}, {modelled(pair.first), modelled(pair.second)}});
    return all;
}

}  // namespace ww::test
