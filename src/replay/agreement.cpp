#include "replay/agreement.hpp"

#include <algorithm>
#include <cmath>

#include "capture/note.hpp"
#include "capture/value_text.hpp"

namespace ww::replay {
namespace {

using values::Agreement;

struct Output {
    values::Cell cell;
    uint64_t replayed = 0;
    uint64_t actual = 0;
};

class Tally {
public:
    explicit Tally(const values::Trace& trace) : trace_(trace), scales_(trace.arrays.size()) {}

    void add(const Output& output) {
        const values::Scalar type = type_of(trace_, output.cell);
        // Each run has a heap and a stack of its own.
        if (type.is_address()) return;
        ++written_;
        if (output.replayed != output.actual) unlike_.push_back(output);
        if (const double size = std::abs(type.number(output.actual)); type.is_float() && std::isfinite(size)) {
            Scale& scale = scales_[output.cell.array];
            scale = {scale.sum + size, scale.count + 1};
        }
    }

    void conclude(values::Trace& trace) {
        if (written_ == 0) return;
        trace.agreement = unlike_.empty() ? Agreement::same : Agreement::within_rounding;
        std::erase_if(unlike_, [&](const Output& output) { return is_rounding(output); });
        if (unlike_.empty()) return;
        const Output& first = unlike_.front();
        const values::Scalar type = type_of(trace, first.cell);
        trace.agreement = Agreement::differs;
        trace.difference = note("values.differ", Count{unlike_.size()}, Count{written_}, name_of(trace, first.cell),
                                text_of(trace, type, first.replayed), text_of(trace, type, first.actual));
    }

private:
    struct Scale {
        double sum = 0;
        uint64_t count = 0;
    };

    /// A sum that cancels is small, and keeps the error of its terms. Its neighbours show how large those were.
    bool is_rounding(const Output& output) const {
        const values::Scalar type = type_of(trace_, output.cell);
        if (!type.is_float()) return false;
        const double replayed = type.number(output.replayed);
        const double actual = type.number(output.actual);
        if (!std::isfinite(replayed) || !std::isfinite(actual)) return std::isnan(replayed) && std::isnan(actual);
        const Scale& scale = scales_[output.cell.array];
        return std::abs(replayed - actual) <=
               rounding_of(type) * std::max(std::abs(actual), share(scale.sum, scale.count));
    }

    const values::Trace& trace_;
    std::vector<Scale> scales_;  ///< by array
    std::vector<Output> unlike_;
    uint64_t written_ = 0;
};

}  // namespace

void compare_outputs(const Replica& replica, const Download& download, bool has_every_block, values::Trace& trace) {
    using Mark = Replica::Mark;
    Tally tally(trace);
    Bytes actual;
    for (const auto& [start, page] : replica.pages()) {
        if (page.marks.empty()) continue;
        actual.resize(page.bytes.size());
        download(start, actual);
        for (size_t at = 0; at < actual.size(); ++at) {
            if (page.marks[at] == Mark::none || (page.marks[at] == Mark::updated && !has_every_block)) continue;
            const std::optional<values::Cell> cell = cell_at(trace, start + at);
            if (!cell || address_of(trace, *cell) != start + at) continue;
            const size_t size = type_of(trace, *cell).bytes;
            // The rest of a cell that was written in part may be another block's.
            if (at + size > actual.size() || page.marks[at + size - 1] == Mark::none) continue;
            Output output{*cell};
            std::memcpy(&output.replayed, &page.bytes[at], size);
            std::memcpy(&output.actual, &actual[at], size);
            tally.add(output);
            at += size - 1;
        }
    }
    tally.conclude(trace);
}

}  // namespace ww::replay
