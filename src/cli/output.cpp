#include "cli/output.hpp"

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"

namespace ww::cli {

void print(std::string_view result, std::FILE* to) {
    const std::string text = printable(result);
    const bool is_written = std::fwrite(text.data(), 1, text.size(), to) == text.size() && std::fflush(to) == 0;
    // With no reader left there are still files to write, and main() has a status for it.
    if (!is_written && lost_reader_signal() == 0)
        fail(say("output.failed", "cannot write the result: {cause}", system_reason(errno)));
}

void log_written(const Path& file) { log::info(say("output.wrote", "wrote {file}", file)); }

}  // namespace ww::cli
