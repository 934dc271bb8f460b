#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What PTX forgets and the source still knows: what parameters are called, and which kernels are templates.
namespace ww::compile {

struct DeclaredParameter {
    std::string type;  ///< as written: "const float*"
    std::string name;  ///< empty if it has none
};

struct Declaration {
    std::string name;
    uint32_t line = 0;
    bool is_kernel = false;
    std::string template_parameters;  ///< between the angle brackets; empty if it is not a template
    std::vector<DeclaredParameter> parameters;
};

/// The functions that `text` defines outside any class or function. Macros are not expanded.
std::vector<Declaration> find_definitions(std::string_view text);

/// `list` cut at the commas that are outside all brackets.
std::vector<std::string> split_list(std::string_view list);

/// A mangled kernel name taken apart. A name that is not mangled comes back as it is, without types.
struct Demangled {
    std::string name;       ///< "ns::flip<32, 33>"
    std::string bare_name;  ///< "flip"
    std::vector<std::string> parameter_types;
};

Demangled demangle(const std::string& symbol);

/// A demangled name short enough for a title. A library's kernel loses its namespaces and template arguments.
std::string brief_name(const std::string& name);

}  // namespace ww::compile
