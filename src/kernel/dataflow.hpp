#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ptx/module.hpp"

namespace ww {

/// Where a pointer may have come from: a variable, or the 8 bytes at an offset in a kernel parameter.
/// An empty name stands for anywhere else, such as memory.
using Roots = std::set<std::pair<std::string, int64_t>>;

/// What can be told about one function's registers without running it. The order of statements is ignored, so a
/// register that is written twice has the properties of both values.
class Dataflow {
public:
    /// `variables` are those in memory that the function can name. The function must outlive this.
    Dataflow(const ptx::Function& function, const std::map<std::string, ptx::Space>& variables);

    Roots roots_of(const std::string& name) const;
    /// The axes of threadIdx that an operand is computed from: bit 0 for x. None once lanes have exchanged it,
    /// since after a reduction they may all agree.
    uint8_t axes_of(const ptx::Operand& operand) const;
    bool is_result_used(const ptx::Statement& statement) const;
    /// Whether arithmetic is done on the result that no condition can undo.
    bool is_result_always_used(const ptx::Statement& statement) const;

    using Test = std::function<bool(const ptx::Statement&)>;
    using Statements = std::set<const ptx::Statement*>;
    /// Those that pass `is_source`, and all that use what they give, or are guarded by it, however indirectly.
    /// One that `ends` the search is left out.
    Statements downstream_of(const Test& is_source, const Test& ends = nullptr) const;
    /// Those that pass `is_sink`, and all whose results they depend on. One that `ends` the search is included.
    Statements upstream_of(const Test& is_sink, const Test& ends = nullptr) const;
    /// Whether one of `statements` writes that register.
    bool is_written_by(const std::string& name, const Statements& statements) const;

private:
    bool propagate(const ptx::Statement& statement);
    uint8_t sources_of(const ptx::Operand& operand) const;
    Roots roots_from(const ptx::Statement& statement) const;
    bool reaches_past_selects(const std::string& name, const ptx::Statement& from, bool computed, int depth) const;

    const ptx::Function& function_;
    std::map<std::string, Roots> roots_;
    std::map<std::string, uint8_t> axes_;
    std::map<std::string, std::vector<const ptx::Statement*>> users_;
    std::map<std::string, std::vector<const ptx::Statement*>> writers_;
    std::map<std::string, std::vector<const ptx::Statement*>> guarded_;
};

/// The registers that `statement` writes.
std::vector<std::string> results_of(const ptx::Statement& statement);
/// The registers and variables that its other operands name.
std::vector<std::string> inputs_of(const ptx::Statement& statement);

}  // namespace ww
