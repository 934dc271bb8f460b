#include "kernel/uniformity.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Uniformity, OnlyWhatComesFromTheLaneVaries) {
    const ptx::Module module = ptx::parse(R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u32 n) {
    .reg .b32 %r<7>; .reg .pred %p;
    ld.param.u32 %r1, [n];
    mov.u32 %r2, %ctaid.x;
    mov.u32 %r3, %tid.x;
    add.u32 %r4, %r1, %r2;
    add.u32 %r5, %r4, %r3;
    setp.eq.u32 %p, %r5, 0;
    @%p mov.u32 %r6, 1;
    ret;
})");
    const std::set<std::string> varying = varying_registers(module.functions.at(0));
    for (const char* name : {"%r1", "%r2", "%r4"}) EXPECT_FALSE(varying.contains(name)) << name;
    for (const char* name : {"%r3", "%r5", "%p", "%r6"}) EXPECT_TRUE(varying.contains(name)) << name;
}

}  // namespace
}  // namespace ww::test
