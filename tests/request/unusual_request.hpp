#pragma once

#include "request/request.hpp"

namespace ww::test {

/// No field has its default.
inline Request unusual_request() {
    return {.target = "my prog.cu",
            .launch = {"2x3", "32", "1K", "n*4", "2x1", "n,n", "flip<32, 33>", {"a=iota", "b=2"}},
            .sources = {"util.cu"},
            .flags = {.include_directories = {"inc"},
                      .library_directories = {"lib"},
                      .defines = {"A=1", "B"},
                      .others = {"-lm", "-O1"},
                      .encoding = "BIG5"},
            .program_arguments = {"", "--n"},
            .saves = {"a=a.npy"},
            .keep = 5,
            .stdout_is_taken = true,
            .as_written = true,
            .backend = Backend::sim,
            .gpu = 0,
            .device = "toy",
            .sms = 3,
            .blocks_per_sm = 4,
            .whole = true,
            .seed = 9,
            .probes = {ProbeLevel::schedule, 4096, ProbeLevel::branches},
            .repeats = 7,
            .timeout_seconds = 0.1};
}

}  // namespace ww::test
