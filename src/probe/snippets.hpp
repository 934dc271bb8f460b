#pragma once

#include <cstdint>
#include <string>

#include "capture/launch.hpp"
#include "ptx/module.hpp"

namespace ww::probe {

/// The PTX of each probe. Conditions are predicate operands such as "!%p1".
class Snippets {
public:
    explicit Snippets(ProbeLevel level) : level_(level) {}

    static std::string config_declaration();

    std::string kernel_entry();
    /// Rebuilds the probes' registers in a called function.
    std::string function_entry() const;
    /// The event cursor crosses calls and returns through memory.
    std::string save_cursor() const;
    std::string restore_cursor() const;

    std::string branch(uint32_t site, const std::string& condition);
    std::string indexed_branch(uint32_t site, const std::string& index);
    std::string path(uint32_t site);
    /// `barrier` itself, between its two stamps.
    std::string barrier(uint32_t site, const ptx::Statement& barrier);
    /// The end of the thread, up to but not including its `exit`.
    std::string exit(uint32_t site);
    /// The same for the lanes that meet `condition`.
    std::string leave(uint32_t site, const std::string& condition);

private:
    std::string identify() const;
    std::string reserve_slot();
    std::string append(uint32_t site, const std::string& detail);
    std::string skip_unless_any(const std::string& condition, const std::string& code);
    std::string label();

    ProbeLevel level_;
    uint32_t labels_ = 0;
};

}  // namespace ww::probe
