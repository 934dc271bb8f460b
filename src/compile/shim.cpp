#include "compile/shim.hpp"

#include <fmt/core.h>

#include <set>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/nvcc_command.hpp"
#include "source/index.hpp"

namespace ww::compile {
namespace {

/// The first argument of each use of `macro`.
std::set<std::string> names_given_to(std::string_view macro, std::string_view text) {
    const source::Index index(text);
    const source::Tokens tokens = index.tokens();
    std::set<std::string> names;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is(macro) || tokens[i].in_directive) continue;
        const auto arguments = source::list_items(source::first_brackets(tokens.subspan(i), "(").inside);
        names.insert(source::spelling_of(arguments.at(0)));
    }
    return names;
}

std::string compile_part(const ScratchDirectory& scratch, const std::string& name, const std::string& unit) {
    write_file(scratch / "shim.cpp", unit);
    // The host's part is called for each of the program's loads.
    const Finished run = run_nvcc(
        scratch, {"-std=c++17", "-w", name == "host" ? "-O1" : "-O0", "-c", "shim.cpp", "-o", name + "-shim.o"});
    if (run.status != 0) {
        fail(say("compile.shim-failed", "warpwatch's runtime does not compile with this toolkit:\n{output}",
                 trim(run.output)));
    }
    return read_file(scratch / (name + "-shim.o"));
}

}  // namespace

Shim::Shim(bool simulated, Sight sight)
    : simulated_(simulated),
      sight_(sight),
      root_(absolute(data_directory() / "shims")),
      runtime_(simulated ? read_part("sim") : Part{}),
      host_(read_part("host")) {}

Shim::Part Shim::read_part(const std::string& name) const {
    Part part{.name = name};
    std::set<Path> paths;
    for (const Path& folder : {root_, root_ / name}) paths.insert(std::filesystem::directory_iterator(folder), {});
    for (const Path& path : paths) {
        if (is_regular_file(path)) part.text += read_file(path);
        if (path.extension() == ".cpp")
            part.unit += fmt::format("#include \"shims/{}/{}\"\n", name, path.filename().string());
    }
    return part;
}

std::string Shim::identity() const {
    return fmt::format("{} {} {} {}", runtime_.name, sight_.accesses, sight_.all_calls,
                       fingerprint(runtime_.text + host_.text));
}

void Shim::install(const ScratchDirectory& scratch) const {
    create_directory_symlink(root_, scratch / "shims");
    for (const Part* part : {&runtime_, &host_}) {
        if (part->name.empty()) continue;
        write_file(scratch / (part->name + "-shim.o"), cached("shim " + part->name + fingerprint(part->text), [&] {
                       return compile_part(scratch, part->name, part->unit);
                   }));
    }
}

std::vector<std::string> Shim::flags() const {
    Words flags{host_.name + "-shim.o", "-ldl", "-lpthread", simulated_ ? "-cudart=none" : "-cudart=static"};
    if (simulated_) flags.insert(flags.begin(), {runtime_.name + "-shim.o", "-cudadevrt=none"});
    std::set<std::string> wrapped = names_given_to("WATCH", host_.text);
    if (!simulated_) wrapped.merge(names_given_to("WATCH_ON_GPU", host_.text));
    // Lines, and a frame for every call, by which a finding names the host's line.
    flags.emplace_back("-Xcompiler=-g1,-fno-optimize-sibling-calls");
    if (!sight_.all_calls) flags.emplace_back("-Xlinker=--defsym=ww_hides_calls=main");
    if (sight_.accesses) {
        wrapped.merge(names_given_to("ACCESSOR", host_.text));
        flags.emplace_back(
            "-Xcompiler=-fsanitize=kernel-address,-U__SANITIZE_ADDRESS__,"
            "--param=asan-instrumentation-with-call-threshold=0,--param=asan-stack=0,--param=asan-globals=0");
        flags.emplace_back("-Xlinker=--defsym=ww_reports_accesses=main");
    }
    for (const std::string& name : wrapped) flags.push_back("-Xlinker=--wrap=" + name);
    return flags;
}

}  // namespace ww::compile
