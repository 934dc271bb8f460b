#include <gmock/gmock.h>

#include "ptx/module.hpp"

namespace ww::test {
namespace {

using ptx::Opcode;

ptx::Instruction parsed_instruction(const std::string& text) {
    return ptx::parse(".version 8.0\n.target sm_90\n.entry k() {\n" + text + ";\n}")
        .functions[0]
        .body[0]
        .instruction;
}

TEST(Instruction, ResolvesItsSpelling) {
    const ptx::Instruction load =
        parsed_instruction("ld.volatile.shared::cta.L1::evict_last.v2.f16x2 {%a, %b}, [%r]");
    EXPECT_EQ(load.opcode, Opcode::ld);
    EXPECT_EQ(load.space, ptx::Space::shared);
    EXPECT_EQ(load.vector, 2U);
    EXPECT_EQ(load.type(), (ptx::Type{ptx::Type::Kind::floating, 16, true}));
    EXPECT_EQ(load.modifiers, (ptx::Modifiers{ptx::Modifier::volatile_, ptx::Modifier::unknown}));
    EXPECT_EQ(parsed_instruction("future.op %a").opcode, Opcode::unknown);
}

TEST(Instruction, KeepsAVideoSelectorApartFromItsRegister) {
    const ptx::Instruction video = parsed_instruction("vmad.s32.s32.s32 %d, -%a.h1, %b.b7025, %v.b");
    EXPECT_EQ(video.operands[1].name, "%a");
    EXPECT_TRUE(video.operands[1].negated);
    EXPECT_EQ(video.operands[1].selector.bits, 16);
    EXPECT_EQ(video.operands[2].selector.count, 4);
    EXPECT_EQ(video.operands[2].selector.part(3), 7U);
    EXPECT_EQ(video.operands[3].name, "%v.b");
}

TEST(Instruction, EveryRowOfTheTableCanBeReachedByItsName) {
#define WW_OPCODE(enumerator, name, ...) \
    EXPECT_EQ(ptx::instruction_spelled(name).opcode, Opcode::enumerator) << (name);
#include "ptx/opcodes.def"
#undef WW_OPCODE
}

TEST(Instruction, BarriersDifferByTheirModifiers) {
    const auto sync_of = [](const char* spelling) { return ptx::instruction_spelled(spelling).info().sync; };
    EXPECT_EQ(sync_of("bar.sync"), ptx::Sync::block);
    EXPECT_EQ(sync_of("barrier.cta.red.popc.aligned.u32"), ptx::Sync::block);
    EXPECT_EQ(sync_of("bar.warp.sync"), ptx::Sync::warp);
    EXPECT_EQ(sync_of("bar.cta.arrive"), ptx::Sync::block_arrive);
    EXPECT_EQ(sync_of("barrier.cluster.arrive.release"), ptx::Sync::cluster);
}

TEST(Instruction, KnowsWhetherItIsAMemoryAccess) {
    const auto access_of = [](const char* text) {
        const ptx::MemoryAccess access =
            parsed_instruction(text).access().value_or(ptx::MemoryAccess{ptx::Memory::none});
        return std::pair(access.effect, access.bytes);
    };
    using enum ptx::Memory;
    EXPECT_EQ(access_of("ld.global.v4.f32 {%a, %b, %c, %d}, [%p]"), std::pair(load, 16U));
    EXPECT_EQ(access_of("st.u8 [%p], %a"), std::pair(store, 1U));
    EXPECT_EQ(access_of("red.shared.add.u64 [%p], %a"), std::pair(atomic, 8U));
    EXPECT_EQ(access_of("st.async.shared::cluster.b32 [%p], %a, [%m]"), std::pair(store, 4U));
    for (const char* other :
         {"prefetch.global.L2 [%p]", "tex.1d.v4.f32.s32 {%a, %b, %c, %d}, [%t, {%x}]", "ld.global.f32 %a, %p"})
        EXPECT_EQ(access_of(other).first, none) << other;
}

TEST(Instruction, GivesEachOperandARole) {
    EXPECT_TRUE(parsed_instruction("bar.red.popc.u32 %r, 0, %p").has_result());
    EXPECT_FALSE(parsed_instruction("bar.sync %r").has_result());
    EXPECT_TRUE(parsed_instruction("mbarrier.arrive.b64 %s, [%m]").has_result());
    EXPECT_EQ(parsed_instruction("mbarrier.init.b64 [%m], %n").role_of(0), ptx::Role::address);
    EXPECT_EQ(parsed_instruction("atom.cas.b32 %r, [%p], %a, %b").role_of(3), ptx::Role::source);
}

TEST(SpecialRegister, IsKnownByItsWholeName) {
    EXPECT_EQ(ptx::special_register_named("%ctaid.z"), (ptx::SpecialRegister{ptx::Special::ctaid, 2}));
    EXPECT_EQ(ptx::special_register_named("%envreg12"), (ptx::SpecialRegister{ptx::Special::envreg, 12}));
    EXPECT_TRUE(ptx::special_register_named("%clock64").is_clock());
    for (const char* other : {"grid", "tid", "%valid", "%clockwise", "%tid.w"})
        EXPECT_EQ(ptx::special_register_named(other).name, ptx::Special::none) << other;
}

}  // namespace
}  // namespace ww::test
