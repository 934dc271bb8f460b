#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/capture.hpp"
#include "ptx/module.hpp"
#include "signature/element.hpp"
#include "source/definitions.hpp"

namespace ww {

/// Before the position of a parameter that has no name.
inline constexpr std::string_view kUnnamedPrefix = "arg";

struct Parameter {
    std::string name;  ///< "arg2" if the source does not say
    std::string type;  ///< for messages
    bool is_pointer = false;
    bool is_const = false;               ///< of what is pointed to
    std::optional<ElementType> element;  ///< the value's type, or what is pointed to; nothing for a struct
    uint32_t bytes = 0;                  ///< of the parameter itself
    std::string preset;                  ///< what --arg would say, where a compiler's calling convention settles it

    /// An integer wide enough to count with: not a char, a bool or a vector.
    bool is_whole_number() const;
};

/// All that is known about how to call a kernel.
struct Signature {
    std::string name;
    SourceLine definition;
    std::vector<Parameter> parameters;
    int rank = 1;               ///< 2 if the kernel reads a y index, 3 if a z index
    std::optional<Dim3> block;  ///< the block that the kernel demands, or the largest it allows if that is small
    Dim3 cluster;               ///< its __cluster_dims__

    /// "add(const float* a, int n)".
    std::string text() const;
};

/// Puts together what the PTX, the mangled name and the source each say.
Signature signature_of(const ptx::Module& module, const ptx::Function& kernel,
                       const std::vector<SourceFile>& sources);

/// The host function that LeetGPU calls, if `text` defines it.
std::optional<source::Definition> find_solve(std::string_view text);

/// The solve() that the first file defines.
Signature signature_of_solve(const std::vector<SourceFile>& sources);

/// `declared`, or failing that a name made from the position.
std::string parameter_name(const std::string& declared, size_t position);

/// A parameter known from its C type alone.
Parameter parameter_from(const std::string& type, const std::string& name);

}  // namespace ww
