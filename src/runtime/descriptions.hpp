#pragma once

#include <optional>

#include "session/call.hpp"

// What Python has said of the kernels of this process. Safe on any thread.
namespace ww::runtime {

/// The text of a source that is no file, such as a notebook's cell.
std::optional<std::string> described_source(const std::string& path);
/// Whether it is the user's, be it a file or such a text.
bool is_users_source(const std::string& path);

/// As signature_of(), but with what Python has said.
Signature described_signature(const ptx::Module& module, const ptx::Function& code, const FileMap& files,
                              const std::vector<SourceFile>& sources);

/// Gives a call its description, and its arguments their types and shapes, if there is one.
void describe(session::Call& call);
/// Cuts each described array's memory out of the pool that it lies in.
void separate_arrays(session::Call& call);

}  // namespace ww::runtime
