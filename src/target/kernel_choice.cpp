#include "target/kernel_choice.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "compile/demangle.hpp"
#include "request/open_choice.hpp"

namespace ww {
namespace {

using Kernels = std::vector<const ptx::Function*>;

std::string without_spaces(const std::string& text) { return replace_all(text, " ", ""); }

Kernels kernels_named(const std::string& wanted, Kernels kernels) {
    std::erase_if(kernels, [&](const ptx::Function* kernel) { return !names_kernel(wanted, kernel->name); });
    return kernels;
}

/// Its mangled name, if it is overloaded.
std::string name_for_option(const ptx::Function& kernel, const Kernels& all) {
    const std::string name = compile::demangle(kernel.name).name;
    return kernels_named(name, all).size() > 1 ? kernel.name : name;
}

/// One option to paste on each line.
std::string choices_among(const Kernels& kernels, const std::vector<std::string>& templates) {
    std::vector<std::string> lines;
    lines.reserve(kernels.size() + templates.size());
    for (const ptx::Function* kernel : kernels)
        lines.push_back("--kernel " + shell_quoted(name_for_option(*kernel, kernels)));
    for (const std::string& name : templates)
        lines.push_back(tr("--kernel '{kernel}'   (put in the template's arguments)", name));
    return join(lines, "\n  ");
}

}  // namespace

bool names_kernel(const std::string& wanted, const std::string& symbol) {
    const compile::Demangled parts = compile::demangle(symbol);
    const std::string full = without_spaces(parts.name);
    const std::string typed = without_spaces(wanted);
    return wanted == symbol || typed == parts.bare_name || typed == full || full.ends_with("::" + typed) ||
           typed == full.substr(0, full.find('<'));
}

size_t choose_kernel(const ptx::Module& module, const std::string& wanted,
                     const std::vector<std::string>& templates, const std::string& file) {
    const Kernels all = module.kernels();
    Kernels matches = wanted.empty() ? all : kernels_named(wanted, all);
    // The mangled name spells out what the user abbreviated: defaults, typedefs, 32u for 32.
    if (matches.empty() && wanted.ends_with('>')) matches = kernels_named(wanted.substr(0, wanted.find('<')), all);
    // The only kernel with code is not the only choice if a template stands beside it.
    if (matches.size() == 1 &&
        (!wanted.empty() || templates.empty() || compile::demangle(all[0]->name).is_template))
        return static_cast<size_t>(matches[0] - module.functions.data());

    const std::string choices = choices_among(all, templates);
    if (choices.empty())
        reject(say("target.no-kernels", "{file} has no __global__ function, so there is nothing to launch", file));
    if (!wanted.empty() && matches.empty())
        reject(say("target.no-such-kernel", "{file} has no kernel '{kernel}'. Choose one of:\n  {choices}", file,
                   wanted, choices));
    std::vector<std::string> first;
    if (!all.empty()) first = {"--kernel", name_for_option(*(matches.empty() ? all : matches)[0], all)};
    throw OpenChoice(
        say("target.which-kernel", "it is not clear which kernel of {file} to run. Choose one of:\n  {choices}",
            file, choices),
        first);
}

}  // namespace ww
