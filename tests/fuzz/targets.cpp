#include "fuzz/targets.hpp"

#include <zlib.h>

#include <cstring>

#include "base/text.hpp"
#include "capture/columns.hpp"
#include "capture/file.hpp"
#include "capture/metadata.hpp"
#include "capture/validate.hpp"
#include "cli/report.hpp"
#include "export/perfetto.hpp"
#include "export/tables.hpp"
#include "kernel/legality.hpp"
#include "kernel/selects.hpp"
#include "notation/notation.hpp"
#include "notation/series.hpp"
#include "plan/npy.hpp"
#include "plan/plan.hpp"
#include "probe/instrument.hpp"
#include "sim/simulator.hpp"
#if WARPWATCH_VIZ
#include "capture/value_columns.hpp"
#include "scene/fixed_metrics.hpp"
#include "support/common.hpp"
#include "views/figure.hpp"
#endif

namespace ww::test {
namespace {

template <class Action>
bool is_accepted(Action&& action) {
    try {
        action();
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// A refusal inside `property` is a failure too, since its input is our own output.
template <class Property>
void insist(const char* what, Property&& property) {
    bool holds = false;
    if (!is_accepted([&] { holds = property(); }) || !holds) throw std::logic_error(what);
}

Capture capture_from_parts(std::string_view bytes) {
    const size_t end = std::min(bytes.find('\0'), bytes.size());
    Capture capture = read_metadata(bytes.substr(0, end));
    validate_metadata(capture);
    uint64_t room = 1 << 26;
    for (Launch& launch : capture.launches) {
        const std::string_view rest = bytes.substr(std::min(end + 1, bytes.size()));
        const size_t split = std::min(rest.find(kBeforeValues), rest.size());
        read_columns(rest.substr(0, split), launch, room);
        validate_trace(launch);
        read_value_columns(rest.substr(std::min(split + kBeforeValues.size(), rest.size())), launch, room);
        validate_values(capture, launch);
    }
    return capture;
}

Capture capture_from_file(std::string bytes) {
    const uint64_t size = bytes.size();
    std::memcpy(&bytes[12], &size, sizeof size);
    const auto sum = static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), size - 4));
    std::memcpy(&bytes[size - 4], &sum, sizeof sum);
    return decode_capture(bytes);
}

/// Everything that the commands do with an open capture; of the slower things, the one that `choice` picks.
void use_capture(const Capture& capture, size_t choice) {
    if (capture.launches.empty()) {
        cli::report_text(capture, {});
        return;
    }
    const Analysis analysis(capture, 0);
    const cli::Runs runs{&analysis};
    const Sink discard = [](std::string_view /*piece*/) {};
    cli::report_text(capture, runs);
    cli::report_json(capture, runs);
    cli::comparison_text({&analysis, &analysis});
    const size_t tables = table_names().size();
    const size_t table = choice % (tables + 1);
    table == tables ? write_perfetto(capture, runs, discard)
                    : write_table(static_cast<Table>(table), runs, discard);
#if WARPWATCH_VIZ
    viz::ViewState state{.view = viz::all_views()[choice / 5 % viz::all_views().size()].id};
    if (choice / 50 % 4 == 0) state.playhead = Nanoseconds{analysis.schedule.span.count / 3};
    viz::make_figure(runs, state, {}, FixedMetrics());
#endif
}

void run_kernel(const ptx::Module& module, const ptx::Function& kernel) {
    static const sim::Profile profile = [] {
        sim::Profile small = sim::load_profile("toy");
        small.device.memory = 1 << 22;
        return small;
    }();
    Job job{
        .module = &module, .kernel = &kernel, .shape = {{2}, {33}, 256}, .timeout = std::chrono::milliseconds(20)};
    for (const Parameter& parameter : signature_of(module, kernel, {}).parameters) {
        Argument& argument = job.arguments.emplace_back(Argument{.name = parameter.name, .buffer_bytes = 4096});
        if (parameter.is_pointer) continue;
        argument.value.resize(std::clamp<uint32_t>(parameter.bytes, 1, 1 << 16));
        argument.value[0] = std::byte{8};
    }
    select_lines(module, kernel, {});
    const SiteTable sites(module, kernel, {});
    const probe::Layout layout = probe::plan_layout(job.shape, ProbeLevel::memory, {}, 1 << 16, sites);
    ptx::print(probe::instrument(module, sites, layout));
    job.probes.buffer_bytes = 1 << 16;
    job.values.is_wanted = true;
    const Capture capture{.origin = Origin::simulated,
                          .device = profile.device,
                          .launches = {simulate(profile, job, {.host_threads = 1}).launch}};
    insist("what was simulated can be saved and opened",
           [&] { return !decode_capture(encode_capture(capture)).launches.empty(); });
    use_capture(capture, kernel.body.size());
}

Signature every_kind_of_parameter() {
    Signature signature{.name = "kernel"};
    for (const char* type : {"const float*", "int*", "__half*", "double2*", "Thing*", "int", "float",
                             "unsigned char", "long long", "float4", "bool"}) {
        signature.parameters.push_back(
            parameter_from(type, std::string(1, static_cast<char>('a' + signature.parameters.size()))));
    }
    signature.parameters.push_back({.name = "s", .type = "Thing", .bytes = 24});
    signature.parameters.push_back(parameter_from("int", "n"));
    return signature;
}

}  // namespace

bool fuzz_capture(std::string_view bytes) {
    Capture capture;
    const bool is_file = bytes.starts_with("WWCAP") && bytes.size() > 24;
    try {
        if (!is_accepted(
                [&] { capture = is_file ? capture_from_file(std::string(bytes)) : capture_from_parts(bytes); }))
            return false;
    } catch (const std::bad_alloc&) {
        return false;
    }
    insist("an open capture is saved unchanged", [&] {
        const std::string saved = encode_capture(capture);
        return encode_capture(decode_capture(saved)) == saved;
    });
    insist("an open capture can be shown", [&] {
        use_capture(capture, std::hash<std::string_view>()(bytes));
        return true;
    });
    return true;
}

bool fuzz_ptx(std::string_view text) {
    ptx::Module module;
    if (!is_accepted([&] { module = ptx::parse(text); })) return false;
    insist("printed PTX parses to the same functions",
           [&] { return ptx::parse(ptx::print(module)).functions.size() == module.functions.size(); });
    if (!module.kernels().empty()) is_accepted([&] { run_kernel(module, *module.kernels().back()); });
    return true;
}

bool fuzz_launch(std::string_view text) {
    static const Device device = sim::load_profile("h100").device;
    LaunchShape shape;
    Dim3 extent;
    const bool is_launch = is_accepted([&] { shape = parse_launch(text); });
    const bool is_extent = is_accepted([&] { extent = parse_extent(text, {{"n", 1000}}); });
    if (is_launch) {
        insist("a launch reads back as it is written", [&] { return parse_launch(to_string(shape)) == shape; });
        shape_problem(device, shape);
    }
    if (is_extent)
        insist("a shape reads back as it is written", [&] { return parse_extent(to_string(extent)) == extent; });
    const bool is_number = is_accepted([&] { evaluate(text, {{"n", INT64_MAX}, {"block.x", -1}}); });
    const bool is_list = is_accepted([&] { parse_series(text, 256); });
    is_series(text);
    const bool is_header = is_accepted([&] {
        const Header header = parse_header("// warpwatch: " + std::string(text), "k.cu");
        make_plan({}, header, {.name = "kernel", .parameters = {parameter_from("int", "n")}, .rank = 2}, device);
    });
    return is_launch || is_extent || is_number || is_list || is_header;
}

bool fuzz_arguments(std::string_view text) {
    static const Device device = sim::load_profile("h100").device;
    static const Signature signature = every_kind_of_parameter();
    if (is_accepted([&] { parse_npy(text); })) return true;
    // Such a name could be that of any file on this machine.
    if (lower_case(text).find(".npy") != std::string::npos) return false;
    Request request{
        .target = "k.cu",
        .launch = {.arguments = {"e=u8[8]", "f=1", "g=1", "h=1", "i=1", "j={1,2,3,4}", "k=1", "s={1,2,3,4,5,6}"}}};
    for (const std::string_view line : split(text, '\n')) request.launch.arguments.emplace_back(line);
    return is_accepted([&] {
        for (const Argument& argument : make_plan(request, {}, signature, device).arguments) {
            if (argument.buffer_bytes <= 1 << 12) argument.initial_contents();
        }
    });
}

}  // namespace ww::test
