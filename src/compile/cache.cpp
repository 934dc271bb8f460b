#include "compile/cache.hpp"

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {

std::string cached(const std::string& key, const std::function<std::string()>& make) {
    const Path entry = cache_directory() / fingerprint(WARPWATCH_VERSION + toolkit_identity() + key);
    if (exists(entry)) {
        log::debug("reusing {}", entry.string());
        return read_file(entry);
    }
    std::string made = make();
    try {
        write_file(entry, made);
    } catch (const Error& error) {
        log::debug("not cached: {}", error.what());
    }
    return made;
}

}  // namespace ww::compile
