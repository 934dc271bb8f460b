#include "session/likeness.hpp"

#include "base/text.hpp"

namespace ww::session {
namespace {

/// Calls `visit` with the position, the name and the type of each parameter that is a number.
void for_each_scalar(const Kernel& kernel, const auto& visit) {
    for (size_t i = 0; i < kernel.signature.parameters.size(); ++i) {
        const Parameter& parameter = kernel.signature.parameters[i];
        if (!parameter.is_pointer && parameter.element &&
            parameter.element->bytes == kernel.code->parameters[i].bytes())
            visit(i, parameter.name, *parameter.element);
    }
}

}  // namespace

Likeness likeness_of(const Kernel& kernel, const LaunchShape& shape, const void* const* arguments) {
    Likeness likeness{shape};
    // The runtime has yet to refuse a launch without its arguments.
    if (arguments == nullptr) return likeness;
    for_each_scalar(kernel, [&](size_t i, const std::string& /*name*/, const ElementType& type) {
        likeness.scalars.append(static_cast<const char*>(arguments[i]), type.bytes);
    });
    return likeness;
}

Likeness likeness_of(const Call& call) {
    std::vector<const void*> arguments;
    arguments.reserve(call.parameters.size());
    for (const Bytes& parameter : call.parameters) arguments.push_back(parameter.data());
    return likeness_of(call.kernel, call.job.shape, arguments.data());
}

std::string scalars_of(const Call& call) {
    if (call.scalars) return *call.scalars;
    std::vector<std::string> scalars;
    for_each_scalar(call.kernel, [&](size_t i, const std::string& name, const ElementType& type) {
        // Of the numbers that describe a Numba array, its sides say it all.
        const bool is_of_array = !call.kernel.signature.parameters[i].preset.empty();
        const size_t side = name.rfind(".shape");
        const std::string value = type.text(call.parameters[i].data());
        if (!is_of_array) scalars.push_back(name + " = " + value);
        if (!is_of_array || side == std::string::npos) return;
        if (name.ends_with(".shape0")) scalars.push_back(name.substr(0, side));
        scalars.back() += "[" + value + "]";
    });
    return join(scalars, ", ");
}

}  // namespace ww::session
