#include "capture/checks.hpp"

#include <algorithm>

namespace ww::checks {

bool Results::has_made(Check check) const {
    return std::ranges::any_of(coverage, [&](const Coverage& one) { return one.check == check && one.was_made; });
}

void Results::add(Results more) {
    std::ranges::move(more.incidents, std::back_inserter(incidents));
    for (Coverage& one : more.coverage) {
        if (std::ranges::count(coverage, one) == 0) coverage.push_back(std::move(one));
    }
}

}  // namespace ww::checks
