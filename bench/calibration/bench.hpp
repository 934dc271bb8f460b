#pragma once

#include <string>

#include "request/request.hpp"
#include "session/gpu_backend.hpp"

namespace ww::calibration {

/// Runs the kernels of kernels/calibration on GPU 0.
class Bench {
public:
    struct Reading {
        double nanoseconds = 0;
        float stored = 0;  ///< in its first buffer
    };

    const Device& device() const { return gpu_.device(); }
    double ghz() const { return ghz_; }

    Reading measure(const std::string& file, const LaunchOptions& launch, bool read_result = true);
    /// What one more of the kernel's `rounds` takes, from launches with that many and with twice as many.
    double cycles_of_round(const std::string& file, LaunchOptions launch, int rounds);

private:
    session::GpuBackend gpu_{0};
    double ghz_ = gpu_.gpu().measure_clocks().ghz;
};

/// Prints a line of a device's file.
void show(std::string_view key, double value);

void calibrate_pipes(Bench& bench, double alu_latency);
void calibrate_memory(Bench& bench, double alu_latency);

}  // namespace ww::calibration
