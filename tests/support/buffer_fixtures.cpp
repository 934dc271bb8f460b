#include "support/buffer_fixtures.hpp"

#include <zstd.h>

#include "support/common.hpp"

namespace ww::test {
namespace {

Path buffer_path(const std::string& name) { return in_checkout("tests/data/buffers/" + name + ".zst"); }

Request small_request(const std::string& target, const LaunchOptions& launch, uint64_t buffer_bytes = 1 << 22) {
    return {.target = target, .launch = launch, .probes = {ProbeLevel::branches, buffer_bytes}, .repeats = 1};
}

}  // namespace

std::map<std::string, Request> buffer_fixtures() {
    return {
        {"guard", small_request("vector_add", {.grid = "3", .block = "4", .n = "10"})},
        {"shape_3d", small_request("index_3d", {.grid = "3x2x2", .block = "5x3x7", .n = "6"})},
        {"even_odd", small_request("diverge_even_odd", {})},
        {"straggler", small_request("straggler", {})},
        {"collatz", small_request("collatz", {.block = "33", .n = "66"})},
        {"full", small_request("collatz", {.n = "1024"}, 1 << 15)},
        {"many_sms", small_request("fma", {.block = "32", .n = "16896"})},
    };
}

void save_buffer(const std::string& name, const probe::Readback& readback) {
    Bytes raw = readback.tables;
    const auto events = std::as_bytes(std::span(readback.events));
    raw.insert(raw.end(), events.begin(), events.end());
    std::string packed(ZSTD_compressBound(raw.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), raw.data(), raw.size(), 19));
    write_file(buffer_path(name), packed);
}

Launch decode_fixture(const std::string& name) {
    const std::string packed = read_file(buffer_path(name));
    Bytes raw(ZSTD_getFrameContentSize(packed.data(), packed.size()));
    ZSTD_decompress(raw.data(), raw.size(), packed.data(), packed.size());
    const Request request = buffer_fixtures().at(name);
    const PreparedKernel prepared(request, open_target(request), h100());
    const Job& job = prepared.job();
    const probe::Layout layout = probe::plan_layout(job.shape, job.probes.deepest(), {}, job.probes.buffer_bytes, false);
    const auto split = raw.begin() + static_cast<ptrdiff_t>(layout.cursors);
    const probe::Readback readback{{raw.begin(), split}, values_in<probe::EventRecord>({split, raw.end()})};
    Launch launch{.sites = SiteTable(*job.module, *job.kernel, job.files).sites()};
    probe::decode(layout, readback, {.ghz = 1.98, .tick = {32}}, launch);
    return launch;
}

}  // namespace ww::test
