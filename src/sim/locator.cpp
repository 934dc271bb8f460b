#include "sim/locator.hpp"

#include <algorithm>
#include <functional>

#include "base/files.hpp"
#include "capture/note.hpp"

namespace ww::sim {

SourceLine Locator::line_of(const ptx::Statement& statement) const {
    for (const ptx::Function& function : module_.functions) {
        const auto& body = function.body;
        if (!body.empty() && std::less_equal()(body.data(), &statement) &&
            std::less_equal()(&statement, &body.back())) {
            const SourceLine own = locate(function, statement.location, files_).where;
            if (own.known()) return own;
            std::vector<const ptx::Function*> all;
            all.reserve(module_.functions.size());
            for (const ptx::Function& each : module_.functions) all.push_back(&each);
            return calls_into_libraries(all, files_)[&function].where;
        }
    }
    return {};
}

Message Locator::place_of(const ptx::Statement& statement) const {
    const SourceLine where = line_of(statement);
    if (!where.known()) return note("fault.ptx-line", statement.line);
    if (where.file == 0) return note("place.line", where.line);
    const auto file = std::ranges::find(files_, where.file, &FileMap::value_type::second);
    return note("place.file-line", Path(module_.files.at(file->first)).filename().string(), where.line);
}

}  // namespace ww::sim
