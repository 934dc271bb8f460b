#include "check/lengths.hpp"

namespace ww::check {

Lengths::Lengths(const Examination& examination, const Job& job) {
    const Script& script = examination.evidence()->stage.script;
    const auto number_at = [&](const std::string& name, int64_t offset, uint64_t bytes) {
        const uint64_t bits = examination.value_of({name, offset});
        return bytes == sizeof bits ? bits : static_cast<uint32_t>(bits);
    };
    std::set<uint64_t> bounds = script.compared_constants;
    for (const ptx::Variable& parameter : job.kernel->parameters) {
        for (uint64_t at = 0; at < parameter.bytes();
             at += parameter.is_array ? sizeof(uint32_t) : parameter.bytes()) {
            const uint64_t number = number_at(parameter.name, static_cast<int64_t>(at),
                                              parameter.is_array ? sizeof(uint32_t) : parameter.bytes());
            numbers_.insert(number);
            if (script.compared_parameters.contains({parameter.name, at})) bounds.insert(number);
        }
    }
    constexpr size_t kMostBounds = 12;
    while (bounds.size() > kMostBounds) bounds.erase(bounds.begin());
    numbers_.insert(bounds.begin(), bounds.end());
    products_ = bounds;
    for (int factors = 2; factors <= 3; ++factors) {
        for (const uint64_t product : std::set(products_)) {
            for (const uint64_t bound : bounds) products_.insert(saturating_mul(product, bound));
        }
    }
    for (const uint64_t number : bounds) {
        if (!script.compared_constants.contains(number)) given_.insert(number);
    }
}

uint64_t Lengths::meant(uint64_t end, uint64_t length) const {
    const auto bound = given_.lower_bound(end);
    if (bound != given_.end() && *bound <= length) return *bound;
    return products_.contains(length) ? length : 0;
}

}  // namespace ww::check
