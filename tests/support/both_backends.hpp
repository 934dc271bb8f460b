#pragma once

#include <gmock/gmock.h>

#include "gpu/gpu.hpp"
#include "support/common.hpp"

namespace ww::test {

/// The fixture of tests that must hold in the simulator and, where there is one, on a GPU. They need the toolkit.
class OnBothBackends : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        NEEDS_TOOLKIT();
        try {
            if (GetParam() == Backend::gpu) gpu::usable_device(0);
        } catch (const Error& error) {
            GTEST_SKIP() << "needs a GPU: " << error.what();
        }
    }

    static std::string backend_name(Backend backend) { return backend == Backend::gpu ? "gpu" : "sim"; }

    static Capture recorded(Request request) {
        request.backend = GetParam();
        request.repeats = 1;
        return record(request);
    }

public:
    static std::string name_of(const testing::TestParamInfo<Backend>& info) { return backend_name(info.param); }
};

#define ON_BOTH_BACKENDS(suite) \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Backend::sim, Backend::gpu), OnBothBackends::name_of)

}  // namespace ww::test
