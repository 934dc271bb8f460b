#pragma once

#include "ptx/module.hpp"

namespace ww {

/// How many of an SM's barriers a block of `kernel` takes: all up to the highest that it names.
uint32_t barriers_of(const ptx::Module& module, const ptx::Function& kernel);

/// Whether it asks where the barrier of its grid lies, which only a cooperative launch tells it.
bool syncs_grid(const ptx::Module& module, const ptx::Function& kernel);
/// Such a question.
bool finds_grid_barrier(const ptx::Statement& statement);

}  // namespace ww
