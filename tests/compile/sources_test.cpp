#include "compile/declarations.hpp"
#include "compile/nvrtc.hpp"
#include "compile/source_text.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(SourceText, FilesAsPeopleSaveThemGiveTheCleanText) {
    using namespace std::string_literals;
    EXPECT_EQ(compile::decode_source("\xEF\xBB\xBFint a;\r\nint\xC2\xA0"
                                     "b;\r"),
              "int a;\nint b;\n");
    EXPECT_EQ(compile::decode_source("\xFF\xFEi\0;\0\r\0\n\0"s), "i;\n");
    EXPECT_EQ(compile::decode_source("// \xCF\xDF\xB3\xCC\xBF\xE9\n"), "// 线程块\n");
    EXPECT_EQ(compile::decode_source("// \xB0\xF5\xA6\xE6\xA6\xA8\xA5\x5C\nint a;"), "// 執行成功\nint a;");
    EXPECT_EQ(compile::decode_source("f(\"a\u00A0b\");"), "f(\"a\u00A0b\");");
    EXPECT_THAT(error_from([] {
                    compile::decode_source(
                        "\x7F"
                        "ELF\x02\x01\x01\0 and more of it"s);
                }),
                HasSubstr("not a text file"));
}

TEST(Declarations, FindKernelsTheirParametersAndTemplates) {
    const auto found = compile::find_definitions(R"(// __global__ void commented(int a) {}
#define BODY { }
namespace n { template <int N, class T = float>
__global__ void __launch_bounds__(64) flip(const T* __restrict__ in, T out[], int) { if (1) {} } }
int main() { puts("__global__ void quoted() {"); })");
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].name, "flip");
    EXPECT_EQ(found[0].line, 4U);
    EXPECT_EQ(found[0].template_parameters, "int N, class T = float");
    EXPECT_EQ(found[0].parameters[0].name, "in");
    EXPECT_EQ(found[0].parameters[1].type, "T*");
    EXPECT_EQ(found[0].parameters[2].name, "");
    EXPECT_FALSE(found[1].is_kernel);
    EXPECT_EQ(compile::demangle("_Z4flipILi32ELi33EEvPi").name, "flip<32, 33>");
}

TEST(Compile, ErrorsNameTheUsersFileAndAChangedHeaderIsNoticed) {
    NEEDS_TOOLKIT();
    const ScratchDirectory scratch;
    const Path source = scratch / "向量 a$(echo X).CU";
    write_file(source, "#include \"value.h\"\n__global__ void k(int* out) { *out = kValue; }\n");
    const auto compile_with = [&](const std::string& header) {
        write_file(scratch / "value.h", header);
        return compile::compile_kernels(compile::load_sources({source}), {});
    };
    EXPECT_THAT(compile_with("constexpr int kValue = 12345;"), HasSubstr("12345"));
    EXPECT_THAT(compile_with("constexpr int kValue = 54321;"), HasSubstr("54321"));
    EXPECT_THAT(error_from([&] { compile_with(""); }), HasSubstr("向量 a$(echo X).CU(2)"));
}

}  // namespace
}  // namespace ww::test
