#include "record/fitting.hpp"

#include <algorithm>
#include <cmath>

#include "check/examination.hpp"
#include "replay/rehearsal.hpp"

namespace ww {
namespace {

/// What some blocks did with buffers that have room to spare, and hold zeros.
struct Trial {
    bool has_run = false;
    int misfits = 0;                    ///< more for an overrun of shared memory than for any other
    std::map<size_t, uint64_t> needed;  ///< elements, by argument
    std::vector<Region> shared;
};

bool asks_for_its_block(const session::Kernel& kernel) {
    const auto names_block = [](const ptx::Operand& operand) {
        using enum ptx::Special;
        return operand.special.name != none && operand.special.name != tid && operand.special.name != ntid &&
               operand.special.name != laneid;
    };
    return std::ranges::any_of(kernel.module->reachable_from(*kernel.code), [&](const ptx::Function* function) {
        return std::ranges::any_of(function->body, [&](const ptx::Statement& one) {
            return std::ranges::any_of(one.instruction.operands, names_block);
        });
    });
}

class Fitter {
public:
    Fitter(const Request& request, const Header& header, const session::Kernel& kernel,
           const std::vector<SourceFile>& sources, const Device& device)
        : request_(request), header_(header), kernel_(kernel), sources_(sources), device_(device) {}

    Plan fit() {
        guesses_.is_one_block = !asks_for_its_block(kernel_);
        Plan plan = planned();
        if (!plan.has_guessed_block && plan.guessed_lengths.empty()) return plan;
        Trial best = trial_of(plan);
        const bool tries_others = plan.has_guessed_block && best.misfits > 0;
        for (const Dim3 block : tries_others ? blocks_for(best.shared) : std::vector<Dim3>{}) {
            const std::optional<Dim3> before = std::exchange(guesses_.block, block);
            Trial trial = trial_of(planned());
            if (trial.has_run && trial.misfits < best.misfits) {
                best = std::move(trial);
            } else {
                guesses_.block = before;
            }
        }
        plan = planned();
        for (const size_t argument : best.has_run ? plan.guessed_lengths : std::vector<size_t>{}) {
            if (const uint64_t length = length_for(best.needed[argument], plan); length > 0)
                guesses_.lengths[argument] = length;
        }
        return planned();
    }

private:
    Plan planned() const { return make_plan(request_, header_, kernel_.signature, device_, guesses_); }

    Trial trial_of(const Plan& plan) {
        constexpr uint64_t kMostInstructions = 200'000;
        constexpr uint64_t kRoom = uint64_t{1} << 31;
        constexpr int kApart = 36;
        const Job job{
            .module = kernel_.module, .kernel = kernel_.code, .files = kernel_.files, .shape = plan.shape};
        std::vector<Bytes> parameters;
        std::vector<Allocation> memory;
        for (const Argument& argument : plan.arguments) {
            const uint64_t base = (parameters.size() + 1) << kApart;
            parameters.push_back(argument.is_buffer() ? bytes_of(base) : argument.value);
            if (argument.is_buffer()) memory.push_back({base, kRoom});
        }
        check::Contents contents;
        check::Examination examination(job, parameters, memory, contents, scripts_);
        Trial trial;
        try {
            const replay::Rehearsal rehearsal = replay::rehearse(
                {job, parameters, device_, memory, [](uint64_t /*from*/, std::span<std::byte> /*zeros*/) {},
                 kMostInstructions, true},
                examination);
            trial.misfits = rehearsal.fault && rehearsal.fault->space == ptx::Space::shared ? 4 : 0;
        } catch (const std::exception&) {
            return trial;  // the launch itself will say what is wrong
        }
        const auto& evidence = *examination.evidence();
        trial.has_run = evidence.blocks > 0;
        trial.shared = evidence.stage.shared;
        if (!evidence.detector.verdict().races.empty()) ++trial.misfits;
        if (std::ranges::any_of(evidence.trespasses,
                                [](const auto& entry) { return entry.second.space == ptx::Space::shared; }))
            trial.misfits += 2;
        if (std::ranges::any_of(evidence.stale_reads, [](const auto& entry) {
                return entry.second.place == check::StaleRead::Place::shared;
            }))
            ++trial.misfits;
        for (const auto& [pointer, footprint] : evidence.footprints) {
            const size_t argument = (pointer >> kApart) - 1;
            const uint64_t bytes = std::max(footprint.read.end, footprint.written.end) - footprint.buffer->base;
            if (argument < plan.arguments.size())
                trial.needed[argument] = ceil_div<uint64_t>(bytes, plan.arguments[argument].element_bytes);
        }
        if (std::ranges::any_of(plan.guessed_lengths, [&](size_t argument) {
                return trial.needed[argument] > length_for(trial.needed[argument], plan);
            }))
            ++trial.misfits;
        return trial;
    }

    /// A thread for each element, but for a halo or a column of padding, or one for each two.
    std::vector<Dim3> blocks_for(const std::vector<Region>& shared) const {
        constexpr uint64_t kMostThreads = 1024;
        const std::vector<Bytes> no_parameters;
        const check::Atlas atlas({kernel_.signature, no_parameters, sources_}, {});
        std::vector<Dim3> blocks;
        const auto add = [&](uint64_t x, uint64_t y) {
            const Dim3 block{static_cast<uint32_t>(x), static_cast<uint32_t>(y)};
            if (x * y > 1 && x * y <= kMostThreads && std::ranges::count(blocks, block) == 0)
                blocks.push_back(block);
        };
        for (const Region& region : shared) {
            const values::Array array = atlas.array_of(region, sizeof(float));
            const bool is_flat = kernel_.signature.rank == 1;
            const bool has_rows = array.extents.size() > 1;
            const uint64_t height = is_flat ? 1
                                            : (has_rows ? array.extents.rbegin()[1]
                                                        : static_cast<uint64_t>(std::sqrt(array.elements())));
            const uint64_t width = is_flat ? array.elements() : (has_rows ? array.extents.back() : height);
            add(width, height);
            add(std::bit_floor(width), std::bit_floor(height));
            is_flat ? add(width / 2, 1) : add(height, height);
        }
        return blocks;
    }

    /// The multiple of the problem's size that the kernel uses to its very end; 0 if there is none.
    static uint64_t length_for(uint64_t needed, const Plan& plan) {
        constexpr uint64_t kMostParts = 16;
        const uint64_t n = plan.n;
        if (needed <= plan.plain_length) return plan.plain_length;
        for (const uint64_t unit :
             {plan.plain_length, saturating_mul(n, n), saturating_mul(n, saturating_mul(n, n))}) {
            const uint64_t parts = ceil_div(needed, unit);
            // The last pixel's alpha may go unused, as may the rest of a matrix's last row.
            const uint64_t slack = unit > plan.plain_length && parts == 1 ? n : std::min<uint64_t>(parts, 4);
            if (parts <= kMostParts && parts * unit - needed < slack) return parts * unit;
        }
        return needed <= 2 * plan.plain_length ? plan.plain_length : 0;
    }

    const Request& request_;
    const Header& header_;
    const session::Kernel& kernel_;
    const std::vector<SourceFile>& sources_;
    const Device& device_;
    Guesses guesses_;
    check::Scripts scripts_;
};

}  // namespace

Plan fit_plan(const Request& request, const Header& header, const session::Kernel& kernel,
              const std::vector<SourceFile>& sources, const Device& device) {
    return Fitter(request, header, kernel, sources, device).fit();
}

}  // namespace ww
