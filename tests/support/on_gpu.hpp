#pragma once

#include <memory>

#include "gpu/runner.hpp"
#include "support/common.hpp"

namespace ww::test {

/// The fixture of tests that need a GPU. Without one they are skipped, with the reason.
class OnGpu : public testing::Test {
protected:
    void SetUp() override {
        try {
            gpu_ = std::make_unique<gpu::Gpu>(0);
        } catch (const Error& error) {
            GTEST_SKIP() << "needs a GPU: " << error.what();
        }
    }

    const gpu::Gpu& gpu() const { return *gpu_; }

    JobResult run(const Request& request) const {
        const PreparedKernel prepared(request, open_target(request), gpu().device());
        return gpu::run_job(gpu(), keeping_outputs(prepared.job()));
    }

private:
    std::unique_ptr<gpu::Gpu> gpu_;
};

}  // namespace ww::test
