#include "target/debug_build.hpp"

#include <future>

#include "base/text.hpp"
#include "compile/demangle.hpp"
#include "compile/nvcc.hpp"
#include "compile/pinned_build.hpp"
#include "source/lexer.hpp"
#include "support/common.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

class DebugBuilds : public testing::Test {
protected:
    Request request_for(const std::string& text) const {
        write_file(scratch / "mine.cu", text);
        return {.target = scratch / "mine.cu"};
    }

    static DebugBuild built(const Request& request) { return debug_build(open_target(request), request, 80); }

    /// A kernel's pinned variables are in its local memory.
    static std::string depot_of(uint32_t bytes) { return fmt::format("__local_depot0[{}]", bytes); }

    ScratchDirectory scratch;
};

TEST_F(DebugBuilds, OfTheGalleryAreShippedAndNameNoFolder) {
    for (const std::string& name : gallery::names()) {
        const DebugBuild build = built({.target = name});
        ASSERT_THAT(build.units, ElementsAre(gallery::shipped_debug_ptx(name)));
        EXPECT_THAT(ptx::parse(build.units[0]).files, testing::Contains(testing::Pair(testing::_, name + ".cu")));
        // "/tmp" as bytes.
        EXPECT_THAT(build.units[0], AllOf(Not(HasSubstr("\"/")), Not(HasSubstr("47,116,109,112"))));
    }
}

TEST_F(DebugBuilds, OfTheGalleryAreWhatThePinsMakeToday) {
    NEEDS_TOOLKIT();
    const auto code_of = [](const std::string& ptx) { return ptx.substr(0, ptx.find(".section")); };
    const std::string made = gallery::make_shipped_debug_ptx(gallery::source_path("reduce_shuffle"));
    const std::string shipped = gallery::shipped_debug_ptx("reduce_shuffle").value_or("");
    if (ptx::parse(made).version != ptx::parse(shipped).version) GTEST_SKIP() << "made by another toolkit";
    EXPECT_EQ(code_of(made), code_of(shipped)) << "cmake --build build --target gallery";
}

TEST_F(DebugBuilds, InstantiateTheKernelThatIsAskedFor) {
    NEEDS_TOOLKIT();
    Request request = request_for("template <class T> __global__ void k() { T unused = 1; }");
    request.launch.kernel = "k<double>";
    EXPECT_THAT(built(request).units, ElementsAre(AllOf(HasSubstr("_Z1kIdEvv"), HasSubstr(depot_of(8)))));
}

TEST_F(DebugBuilds, OfAwkwardDeclarationsCompileWithEveryPin) {
    NEEDS_TOOLKIT();
    int attempts = 0;
    compile::build_with_pins(compile::load_sources({in_checkout("tests/data/pins/awkward.cu")}), {}, false,
                             [&](const compile::Sources& pinned) {
                                 ++attempts;
                                 for (const source::Token& token : source::tokenize(pinned.files[0].text)) {
                                     if (!token.text.starts_with("p_")) continue;
                                     EXPECT_THAT(pinned.files[0].text,
                                                 HasSubstr(fmt::format("addressof({})", token.text)));
                                 }
                                 return compile::compile_kernels(pinned, {{.as_written = true}});
                             });
    EXPECT_EQ(attempts, 1);
}

TEST_F(DebugBuilds, LeaveOutOnlyThePinsThatDoNotCompile) {
    NEEDS_TOOLKIT();
    const Request request = request_for(
        "#define ALIAS typedef\n"
        "__global__ void k() {\n"
        "    ALIAS int Number;\n"
        "    Number unused = 1;\n"
        "}\n");
    // The second time, the refusal comes from the cache.
    for (int i = 0; i < 2; ++i) EXPECT_THAT(built(request).units, ElementsAre(HasSubstr(depot_of(4))));
}

TEST_F(DebugBuilds, ThatFailSayWhyOnOneLine) {
    NEEDS_TOOLKIT();
    const DebugBuild build = built(request_for("__global__ void k() {\n    int a = missing;\n}\n"));
    EXPECT_TRUE(build.units.empty());
    ASSERT_THAT(build.problem, says("values.no-debug-build"));
    EXPECT_THAT(build.problem["cause"].text(), AllOf(HasSubstr("mine.cu(2)"), Not(HasSubstr("\n"))));
}

TEST_F(DebugBuilds, PassOverAProgramWithNoKernelOfItsOwn) {
    EXPECT_THAT(built(request_for("int main() {}  // __global__")).problem, says("values.library-kernel"));
}

TEST_F(DebugBuilds, OfAProgramHaveItsUnitsAndTheirSymbolsBesideAnotherBuild) {
    NEEDS_TOOLKIT();
    Request request =
        request_for("namespace { __global__ void k() { int a = 1; } }\nint main() { k<<<1, 1>>>(); }");
    write_file(scratch / "other.cu", "namespace { __global__ void k() {} }\nvoid f() { k<<<1, 1>>>(); }");
    write_file(scratch / "host.cpp", "void g() {}");
    request.sources = {scratch / "other.cu", scratch / "host.cpp"};
    const Target target = open_target(request);
    auto plain = std::async(std::launch::async, [&] { return compile::compile_device_code(target.sources, {80}); });
    const DebugBuild build = built(request);
    const std::string units = plain.get();

    const auto symbol_in = [](std::string_view ptx) {
        return compile::stable_symbol(ptx::parse(ptx).kernels().at(0)->name);
    };
    ASSERT_EQ(build.units.size(), 2U) << build.problem;
    for (size_t i = 0; i < 2; ++i) {
        EXPECT_EQ(symbol_in(build.units[i]), symbol_in(split(units, compile::kAfterUnit)[i]));
        EXPECT_EQ(map_files(ptx::parse(build.units[i]), target.source_files()).at(1), i);
    }
    EXPECT_NE(symbol_in(build.units[0]), symbol_in(build.units[1]));
    EXPECT_THAT(build.units[0], HasSubstr(depot_of(4)));
}

}  // namespace
}  // namespace ww::test
