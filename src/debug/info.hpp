#pragma once

#include <memory>
#include <optional>

#include "debug/layout.hpp"
#include "kernel/description.hpp"
#include "kernel/sites.hpp"

// What a debug build's DWARF says of the user's own functions and variables.
namespace ww::debug {

/// A register that holds a scalar variable.
struct Holder {
    std::string name;
    /// The statement from which it does. With none, it holds nothing else, and each write to it is an assignment.
    std::optional<uint32_t> from;
};

/// It is at a symbol, in registers, or constant. With none of those, the compiler has left it out.
struct Variable {
    std::string name;
    SourceLine declared;
    bool is_parameter = false;
    Layout layout;
    std::string symbol;  ///< a function's local memory, or a kernel's parameter
    uint64_t offset = 0;
    std::vector<Holder> holders;
    std::optional<uint64_t> constant;
    bool is_pinned = false;  ///< every assignment surely goes to its holder
};

struct Scope {
    values::Scope nesting;  ///< `parent` counts within the same function
    uint32_t first = 0;     ///< statement
    uint32_t end = 0;
    std::vector<Variable> variables;
};

/// A __shared__, __device__ or __constant__ variable.
struct Static {
    std::string name;
    Layout element;
};

class Info {
public:
    /// All must outlive it. Throws InputError if the module has DWARF that cannot be read. A `twin` takes the place
    /// of that.
    Info(const ptx::Module& module, const FileMap& files, const Description::Twin* twin = nullptr);
    ~Info();

    bool empty() const;
    /// Each comes after the one around it. Only those in the user's files, which may have been inlined into a
    /// library's function.
    std::vector<Scope> scopes_of(const ptx::Function& function) const;
    std::optional<Static> find_static(const ptx::Variable& variable) const;

private:
    class Reader;

    std::unique_ptr<Reader> reader_;
    const FileMap& files_;
    const Description::Twin* twin_;
};

}  // namespace ww::debug
