#include "record/solve_call.hpp"

#include "base/log.hpp"
#include "record/wrong_outputs.hpp"

namespace ww {

SolveCall::SolveCall(const Request& request, const Target& target, const Capture& outline)
    : plan_(make_plan(request, target.header, signature_of_solve(outline.sources), outline.device)),
      files_(request, plan_) {}

const Path& SolveCall::hand_over() const {
    for (size_t i = 0; i < plan_.arguments.size(); ++i) {
        const Bytes bytes = plan_.arguments[i].initial_contents();
        write_file(path_of(i), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return folder_.path();
}

void SolveCall::conclude(Capture& capture) const {
    if (const Path failure = folder_ / "failure"; exists(failure))
        log::error(say("program.solve-failed", "calling solve failed: {cause}", read_file(failure)));
    if (capture.exit_status != 0 || files_.empty()) return;
    const auto bytes_in = [](const Path& path) {
        const std::string text = read_file(path, UINT64_MAX);
        const auto bytes = std::as_bytes(std::span(text));
        return Bytes(bytes.begin(), bytes.end());
    };
    Outputs outputs;
    std::vector<Bytes> addresses(plan_.arguments.size());
    for (size_t i = 0; i < plan_.arguments.size(); ++i) {
        outputs.push_back(bytes_in(path_of(i)));
        if (const Path file = path_of(i) += ".address"; exists(file)) addresses[i] = bytes_in(file);
    }
    files_.write(outputs);
    check_expectations(files_, outputs, addresses, capture);
}

}  // namespace ww
