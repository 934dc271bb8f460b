#include "base/error.hpp"

#include <cerrno>
#include <cstring>

namespace ww {

Error::Error(Message message)
    : std::runtime_error(message.text()), message_(std::make_shared<const Message>(std::move(message))) {}

void fail(Message message) { throw Error(std::move(message)); }

void reject(Message message) { throw InputError(std::move(message)); }

Message system_reason(int code) {
    switch (code) {
        case ENOENT: return say("system.missing", "No such file or directory");
        case EACCES: return say("system.denied", "Permission denied");
        case EISDIR: return say("system.is-folder", "Is a directory");
        case ENOTDIR: return say("system.not-folder", "Not a directory");
        case ENOSPC: return say("system.full", "No space left on device");
        case EROFS: return say("system.read-only", "Read-only file system");
        default: return verbatim(std::strerror(code));
    }
}

}  // namespace ww
