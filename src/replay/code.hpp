#pragma once

#include <set>

#include "capture/capture.hpp"
#include "debug/info.hpp"

namespace ww::replay {

/// One module, made ready to be run for its values.
class Code {
public:
    /// `twin` must outlive it.
    Code(ptx::Module module, FileMap files, const std::vector<SourceFile>& sources,
         const Description::Twin* twin = nullptr);
    Code(const Code&) = delete;  // its parts refer to each other
    Code& operator=(const Code&) = delete;

    const ptx::Module& module() const { return module_; }
    const FileMap& files() const { return files_; }
    /// Null if it has none.
    const debug::Info* info() const { return info_.get(); }
    /// A note, if info() is null.
    const Message& why_no_info() const { return why_no_info_; }
    /// Whether a return, break, continue or goto stands there. The compiler's own jumps belong to no line.
    bool jumps_at(SourceLine line) const { return jumps_.contains(line); }

private:
    ptx::Module module_;
    FileMap files_;
    std::unique_ptr<debug::Info> info_;
    Message why_no_info_;
    std::set<SourceLine> jumps_;
};

}  // namespace ww::replay
