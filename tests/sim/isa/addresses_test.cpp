#include "sim/isa/ptx_threads.hpp"

namespace ww::test {
namespace {

TEST(Alloca, ACalleeAllocatesAboveItsCallerAndFreesByReturning) {
    const auto words = words_after(
        "alloca.u64 %d0, 8;\nst.local.u32 [%d0], 5;\ncall (%d1), take, ();\ncall (%d2), take, ();\nsub.u64 %d2, "
        "%d2, %d1;\n"
        "sub.u64 %d1, %d1, %d0;\nld.local.u32 %r0, [%d0];\nst.global.u32 [%out], %r0;\nst.global.u32 [%out+4], "
        "%d1;\n"
        "st.global.u32 [%out+8], %d2;",
        1, ".func (.reg .b64 %at) take() {\nalloca.u64 %at, 64;\nst.local.u32 [%at], 9;\nret;\n}");
    EXPECT_THAT(std::vector(words.begin(), words.begin() + 3), ElementsAre(5, 8, 0));
}

TEST(Alloca, GoingPastWhatItGaveIsAFault) {
    for (const char* body :
         {"alloca.u64 %d0, 8;\nst.local.u32 [%d0+8], 1;", "alloca.u64 %d0, -1;\nst.local.u32 [%d0+1000000], 1;"})
        EXPECT_THAT(thrown_by<Error>([&] { words_after(body); }), says("fault.writes"));
}

TEST(ReservedShared, OverlapsNoVariable) {
    const auto words = words_after(
        ".shared .b32 s;\nst.shared.u32 [s], 3;\nmov.u32 %r0, %reserved_smem_offset_1;\nst.shared.u32 [%r0], "
        "4;\nst.shared.u32 [%r0+284], 5;\n"
        "ld.shared.u32 %r1, [s];\nld.shared.u32 %r2, [%r0+284];\nst.global.v2.u32 [%out], {%r1, %r2};");
    EXPECT_EQ(words[0], 3U);
    EXPECT_EQ(words[1], 5U);
}

TEST(Mapa, ToABlockOutsideTheClusterIsAFault) {
    EXPECT_THAT(thrown_by<Error>([] { words_after(".shared .b32 s;\nmapa.shared::cluster.u32 %r0, s, 1;"); }),
                says("fault.stopped"));
}

}  // namespace
}  // namespace ww::test
