#include "plan/outputs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"

namespace ww {
namespace {

/// `text` is what followed `option`.
OutputFiles::File named_output(std::string_view option, const std::string& text, const Plan& plan) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || !is_npy(text))
        reject(say("save.form", "{option} '{text}' should be NAME=FILE.npy", option, text));
    const std::string name = text.substr(0, equals);
    std::vector<std::string> buffers;
    for (size_t i = 0; i < plan.arguments.size(); ++i) {
        if (!plan.arguments[i].is_buffer()) continue;
        buffers.push_back(plan.arguments[i].name);
        if (name == buffers.back() || name == std::to_string(i))
            return {i, buffers.back(), plan.types[i], text.substr(equals + 1)};
    }
    reject(say("save.unknown", "{option} {name}: there is no such buffer. There are: {buffers}", option, name,
               list_of(buffers)));
}

void check_length(const OutputFiles::Expectation& expectation, const Plan& plan) {
    const auto& [file, reference] = expectation;
    const uint64_t scalars = plan.arguments[file.argument].buffer_bytes / file.type.bytes;
    if (reference.scalars() == scalars) return;
    reject(
        say_n("expect.length",
              "--expect {name}: {file} has {count} number, and the buffer has {scalars}. Change --n, or give its "
              "length with --arg '{name}=[{length}]'.",
              "--expect {name}: {file} has {count} numbers, and the buffer has {scalars}. Change --n, or give its "
              "length with --arg '{name}=[{length}]'.",
              file.buffer, file.path, reference.scalars(), Count{scalars},
              ceil_div<uint64_t>(reference.scalars(), file.type.components)));
}

}  // namespace

OutputFiles::OutputFiles(const Request& request, const Plan& plan) {
    for (const std::string& text : request.saves)
        check_writable(saves_.emplace_back(named_output("--save", text, plan)).path);
    if (!request.tolerance.empty() && request.expectations.empty())
        reject(say("expect.only-tolerance", "--tolerance needs --expect NAME=FILE.npy"));
    const auto tolerance =
        request.tolerance.empty() ? std::nullopt : std::optional(parse_tolerance(request.tolerance));
    for (const std::string& text : request.expectations) {
        const File file = named_output("--expect", text, plan);
        if (std::ranges::any_of(expectations_,
                                [&](const Expectation& one) { return one.file.argument == file.argument; }))
            reject(say("expect.twice", "--expect names {name} twice", file.buffer));
        expectations_.push_back({file, Reference(read_npy(file.path), file.type, tolerance)});
        check_length(expectations_.back(), plan);
    }
}

void OutputFiles::write(const Outputs& outputs) const {
    for (const File& file : saves_) {
        write_npy(file.path, file.type, outputs.at(file.argument));
        log::info(say("save.wrote", "wrote {file}", file.path));
    }
}

}  // namespace ww
