#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/capture.hpp"

namespace ww {

struct Analysis;

/// Something about a launch that its author would want to know.
struct Finding {
    std::string kind;  ///< "partial-warp"
    SourceLine line;
    double cost = 0;      ///< roughly, the share of the GPU's effort that it wastes; only for ranking
    std::string message;  ///< the evidence, in one sentence
    std::string advice;
    std::string view;            ///< the view that shows it
    std::optional<size_t> warp;  ///< position in Launch::warps of an example
};

/// The costliest first, with at most one of a kind for each source line.
std::vector<Finding> find_problems(const Analysis& analysis);

/// The findings about a program's launches that never ran to their end.
std::vector<Finding> find_failed_launches(const Capture& capture);

/// "33 threads need 2 warps: 31 of 64 lanes do nothing", or that they fill their warps exactly.
std::string describe_warp_filling(const LaunchShape& shape);

}  // namespace ww
