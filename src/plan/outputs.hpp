#pragma once

#include "base/files.hpp"
#include "plan/plan.hpp"
#include "plan/reference.hpp"

namespace ww {

/// The buffers that --save and --expect name, and their .npy files.
class OutputFiles {
public:
    struct File {
        size_t argument = 0;
        std::string buffer;
        ElementType type;
        Path path;
    };

    struct Expectation {
        File file;
        Reference reference;
    };

    /// Throws InputError now, so that nothing is run in vain.
    OutputFiles(const Request& request, const Plan& plan);

    bool empty() const { return saves_.empty() && expectations_.empty(); }
    const std::vector<Expectation>& expectations() const { return expectations_; }
    void write(const Outputs& outputs) const;

private:
    std::vector<File> saves_;
    std::vector<Expectation> expectations_;
};

}  // namespace ww
