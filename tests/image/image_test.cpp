#include "image/image.hpp"

#include "base/process.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

std::string fat_binary_with(std::vector<std::string> flags) {
    const ScratchDirectory scratch;
    flags.insert(flags.begin(), {compile::toolkit_program("nvcc").value_or("nvcc"),
                                 in_checkout("tests/data/programs/bump.cu"), "-fatbin", "-o", "image"});
    EXPECT_EQ(run_command({.arguments = flags, .directory = scratch.path()}).status, 0);
    return read_file(scratch / "image");
}

std::string ptx_on(uint32_t architecture, std::string_view bytes) {
    return image::ptx_for(bytes, architecture, [](const std::string& /*path*/) { return true; });
}

TEST(Images, ThePtxIsThatOfTheCodeWhichRuns) {
    NEEDS_TOOLKIT();
    const std::string both =
        fat_binary_with({"-gencode=arch=compute_80,code=compute_80", "-gencode=arch=compute_90,code=sm_90"});
    EXPECT_THAT(ptx_on(86, both), HasSubstr(".target sm_80"));
    EXPECT_EQ(ptx_on(90, both), "");
    EXPECT_EQ(ptx_on(75, both), "");
    const std::string specific = fat_binary_with({"-gencode=arch=compute_90a,code=compute_90a"});
    EXPECT_THAT(ptx_on(90, specific), HasSubstr(".target sm_90a"));
    EXPECT_EQ(ptx_on(100, specific), "");
    EXPECT_THAT(ptx_on(90, fat_binary_with({"-rdc=true", "-lineinfo", "-gencode=arch=compute_90,code=sm_90"})),
                HasSubstr("bump.cu"));
}

TEST(Images, ADamagedOneIsReadOrRefused) {
    NEEDS_TOOLKIT();
    const std::string whole = fat_binary_with({"-lineinfo", "-gencode=arch=compute_90,code=sm_90"});
    size_t refused = 0;
    for (size_t at = 4; at < whole.size(); at += at < 128 ? 1 : 13) {
        std::string damaged = whole;
        damaged[at] = '\xFF';
        try {
            ptx_on(90, damaged);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 8U);
    EXPECT_THAT(thrown_by<Error>([&] { ptx_on(90, whole.substr(0, 200)); }), says("image.damaged"));
}

}  // namespace
}  // namespace ww::test
