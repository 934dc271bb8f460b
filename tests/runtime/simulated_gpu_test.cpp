// The simulator's CUDA runtime against the real one: its answers, and its header.

#include <set>

#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/fixture.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

class SimulatedRuntime : public testing::Test {
protected:
    void SetUp() override {
        NEEDS_TOOLKIT();
        header = read_file(compile::toolkit_headers(compile::toolkit_root().value_or("")) / "cuda_runtime_api.h");
        if (header.find("#define CUDART_VERSION  13000") == std::string::npos)
            GTEST_SKIP() << "the recordings and the list are of CUDA 13.0";
    }

    /// `warpwatch run` in the simulator. The program's own output goes to the file "stdout".
    Finished run(const std::vector<std::string>& arguments) const {
        std::vector<std::string> command{
            "sh",   "-c", R"("$@" >stdout)", "sh", warpwatch_program(), "run", "--backend", "sim", "--device",
            "h100", "-o", "run.wwcap"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return run_command({.arguments = command, .directory = scratch.path()});
    }

    ScratchDirectory scratch;
    std::string header;
};

class RecordedProgram : public SimulatedRuntime, public testing::WithParamInterface<const char*> {};

TEST_P(RecordedProgram, PrintsWhatItDidOnAnH100) {
    const std::string stem = in_checkout("tests/data/runtime") / GetParam();
    const std::string source = read_file(stem + ".cu");
    std::vector<std::string> arguments{stem + ".cu"};
    if (constexpr std::string_view kFlag = "// nvcc: "; source.starts_with(kFlag))
        arguments.push_back("--nvcc=" + source.substr(kFlag.size(), source.find('\n') - kFlag.size()));
    const Finished ran = run(arguments);
    std::string expected = read_file(stem + ".txt");
    // cuBLAS prints a complaint of its own before it returns an error.
    if (const size_t at = expected.find(" ** On entry to "); at != std::string::npos)
        expected.erase(at, expected.find('\n', at) + 1 - at);
    EXPECT_EQ(read_file(scratch / "stdout"), expected) << ran.output;
}

INSTANTIATE_TEST_SUITE_P(, RecordedProgram,
                         testing::Values("memory", "streams", "device", "corners", "per_thread", "hopper",
                                         "textures", "libraries"),
                         [](const auto& named) { return std::string(named.param); });

/// Each name of a runtime function that comes straight after `marker`.
std::set<std::string> functions_after(std::string_view marker, std::string_view text) {
    std::set<std::string> names;
    for (size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at + 1)) {
        const std::string_view rest = text.substr(at + marker.size());
        const std::string_view name = rest.substr(0, rest.find_first_of("(`_,: \n"));
        if (name.starts_with("cuda")) names.emplace(name);
    }
    return names;
}

TEST_F(SimulatedRuntime, LacksExactlyTheFunctionsThatTheManualListsAndNamesThem) {
    std::string uses = "#include <cuda_runtime_api.h>\n";
    for (const std::string& name :
         functions_after("CUDARTAPI ", header.substr(0, header.rfind("#if defined(__CUDA_API_VERSION_INTERNAL)"))))
        uses += fmt::format("PREFIX({0}) = (void*)&{0};\n", name);
    write_file(scratch / "plain.cpp", "#define PREFIX(name) void* plain_##name\n" + uses + "int main() {}\n");
    write_file(scratch / "per_thread.cpp",
               "#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n#define PREFIX(name) void* own_##name\n" + uses);
    const VariableSetting cache("WARPWATCH_CACHE", scratch / "cache");  // only a fresh link lists them
    const Finished refused = run({"plain.cpp", "per_thread.cpp", "-v"});

    const size_t start = refused.output.find("the simulator lacks ");
    const std::string lacking = refused.output.substr(start, refused.output.find('\n', start) + 1 - start);
    const std::string manual = read_file(in_checkout("docs/runtime.md"));
    EXPECT_THAT(functions_after(" ", lacking),
                testing::ContainerEq(functions_after("`", manual.substr(manual.find("## What is left")))))
        << refused.output;
}

}  // namespace
}  // namespace ww::test
