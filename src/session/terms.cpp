#include "session/terms.hpp"

#include "session/call.hpp"
#include "session/host.hpp"

namespace ww::session {

bool Terms::is_librarys(const Kernel& kernel) const {
    return kernel.is_librarys || (host != nullptr && !kernel.signature.definition.known() &&
                                  !first_line_of(*kernel.code, kernel.files).known());
}

SourceLine Terms::calling_line() const {
    const std::vector<SourceLine> stack = host != nullptr ? host->call_stack() : std::vector<SourceLine>{};
    return stack.empty() ? SourceLine{} : stack.front();
}

}  // namespace ww::session
