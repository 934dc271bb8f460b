#pragma once

#include <memory>

#include "capture/capture.hpp"
#include "record/plan.hpp"
#include "record/request.hpp"
#include "record/target.hpp"

namespace ww {

/// A lone kernel, compiled and with its launch settled for one device.
class PreparedKernel {
public:
    PreparedKernel(const Request& request, const Target& target, const Device& device);
    PreparedKernel(const PreparedKernel&) = delete;  // the job points into the module
    PreparedKernel& operator=(const PreparedKernel&) = delete;

    const CompiledKernel& compiled() const { return compiled_; }
    const Signature& signature() const { return signature_; }
    const Plan& plan() const { return plan_; }
    const Job& job() const { return job_; }

private:
    CompiledKernel compiled_;
    Signature signature_;
    Plan plan_;
    Job job_;
};

/// Runs what `request` asks for and returns its capture.
Capture record(const Request& request);

}  // namespace ww
