#include "replay/code.hpp"

#include "base/error.hpp"
#include "capture/note.hpp"
#include "replay/fusing.hpp"
#include "source/index.hpp"

namespace ww::replay {

Code::Code(ptx::Module module, FileMap files, const std::vector<SourceFile>& sources, const Description::Twin* twin)
    : module_(std::move(module)), files_(std::move(files)), why_no_info_(note("values.plain-ptx")) {
    try {
        info_ = std::make_unique<debug::Info>(module_, files_, twin);
        if (info_->empty()) info_.reset();
    } catch (const InputError& error) {
        why_no_info_ = note("values.bad-debug-information", error.message());
    }
    for (ptx::Function& function : module_.functions) {
        if (info_ && function.is_defined) fuse_products(function);
    }
    for (const auto& [number, file] : files_) {
        const source::Index index(sources[file].text, source::language_of(sources[file].name));
        for (const source::Token& token : index.tokens()) {
            if (token.is("return") || token.is("break") || token.is("continue") || token.is("goto"))
                jumps_.insert({file, token.line});
        }
    }
}

}  // namespace ww::replay
