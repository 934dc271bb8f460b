#include "record/lone_launch.hpp"
#include "session/simulated_backend.hpp"
#include "session/simulator_options.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Estimator, NoticesWhenARepeatedLaunchGoesToOtherAddresses) {
    const ScratchDirectory scratch;
    write_file(scratch / "stride.ptx", R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry stride(.param .u64 out, .param .u32 apart) {
    .reg .b32 %r<4>; .reg .b64 %rd<3>;
    ld.param.u64 %rd1, [out];
    ld.param.u32 %r1, [apart];
    mov.u32 %r2, %ctaid.x;
    mov.u32 %r3, %tid.x;
    mad.lo.u32 %r2, %r2, 256, %r3;
    mul.wide.u32 %rd2, %r2, %r1;
    add.u64 %rd1, %rd1, %rd2;
    st.global.u32 [%rd1], %r2;
    ret;
})");
    const Request request{
        .target = scratch / "stride.ptx",
        .launch = {.grid = "2048", .block = "256", .arguments = {"arg0=i32[4M]:zeros", "arg1=4"}}};
    session::SimulatedBackend backend(profile_for(request), {});
    const PreparedKernel prepared(request, open_target(request), backend.device());
    const LoneLaunch launch(backend, prepared);
    session::Call call = launch.call();
    const double dense = backend.launch(call).count;
    for (int i = 0; i < 3; ++i) EXPECT_EQ(backend.launch(call).count, dense);

    call.parameters.at(1).at(0) = std::byte{32};
    const double noticed = backend.launch(call).count;
    EXPECT_GT(noticed, 1.5 * dense);
    EXPECT_NEAR(backend.launch(call).count / noticed, 1, 0.25);
}

}  // namespace
}  // namespace ww::test
