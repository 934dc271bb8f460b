#include "plan/problem.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "kernel/legality.hpp"
#include "notation/notation.hpp"

namespace ww {
namespace {

// By rank. Each block has eight full warps, and each problem a few blocks.
constexpr std::array<Dim3, 3> kUsualBlock{{{256}, {16, 16}, {8, 8, 4}}};
constexpr std::array<uint64_t, 3> kUsualN{1024, 64, 16};

/// The user's options over the header's.
LaunchOptions merged_options(const LaunchOptions& given, const LaunchOptions& defaults) {
    LaunchOptions options = given;
    for (const auto option :
         {&LaunchOptions::block, &LaunchOptions::shared, &LaunchOptions::cover, &LaunchOptions::cluster}) {
        if ((options.*option).empty()) options.*option = defaults.*option;
    }
    // Giving the grid or n settles the other, unless a header declares them independent by giving both.
    const bool independent = !defaults.grid.empty() && !defaults.n.empty();
    if (given.grid.empty() && (independent || given.n.empty())) options.grid = defaults.grid;
    if (given.n.empty() && (independent || given.grid.empty())) options.n = defaults.n;
    return options;
}

class ProblemSettler {
public:
    ProblemSettler(const LaunchOptions& given, const Header& header, const Signature& signature,
                   const Device& device)
        : options_(merged_options(given, header.defaults)),
          user_gave_n_(!given.n.empty()),
          header_(header),
          signature_(signature),
          device_(device) {}

    Problem settle(const SizeParameters& sizes, std::optional<Dim3> guessed_block, bool is_one_block) {
        const Dim3 cluster = options_.cluster.empty() ? signature_.cluster : parse_extent(options_.cluster);
        if (is_one_block && cluster == Dim3{} && options_.grid.empty() && options_.cover.empty())
            options_.grid.push_back('1');
        settle_block(guessed_block);
        LaunchShape& shape = problem_.shape;
        if (!options_.grid.empty()) shape.grid = parse_extent(options_.grid, problem_.variables);
        check_shape();
        if (!options_.cover.empty()) cover_ = parse_axes(options_.cover).axes;
        // --cover knows the problem's axes better than the kernel's use of indices does.
        problem_.rank = cover_.empty() ? signature_.rank : static_cast<int>(cover_.size());
        take_fixed_sizes(sizes);
        problem_.n = choose_n();
        define("n", problem_.n);
        if (options_.grid.empty()) cover_with_blocks();
        for (int axis = 0; axis < 3 && options_.grid.empty(); ++axis)
            shape.grid[axis] = round_up(shape.grid[axis], std::max(cluster[axis], 1U));
        shape.cluster = cluster;
        check_shape();
        define_axes("grid", shape.grid);
        define("blocks", shape.blocks());
        define("threads", shape.threads());
        if (!options_.shared.empty())
            shape.dynamic_shared =
                static_cast<uint32_t>(parse_count(options_.shared, UINT32_MAX, problem_.variables));
        return std::move(problem_);
    }

private:
    void define(const std::string& name, uint64_t value) {
        problem_.variables[name] = static_cast<int64_t>(std::min<uint64_t>(value, INT64_MAX));
    }

    void define_axes(const std::string& name, Dim3 extent) {
        for (int axis = 0; axis < 3; ++axis) define(name + "." + "xyz"[axis], extent[axis]);
    }

    void check_shape() const {
        if (const auto problem = shape_problem(device_, problem_.shape)) throw InputError(*problem);
    }

    void settle_block(std::optional<Dim3> guess) {
        problem_.has_guessed_block = options_.block.empty() && !signature_.block;
        Dim3& block = problem_.shape.block;
        block =
            options_.block.empty()
                ? signature_.block.value_or(guess.value_or(kUsualBlock[static_cast<size_t>(signature_.rank - 1)]))
                : parse_extent(options_.block);
        check_shape();
        const std::string& fixed = header_.defaults.block;
        if (header_.fixed_block && !fixed.empty() && block != parse_extent(fixed)) {
            reject(say("plan.fixed-block",
                       "{kernel} is written for one block shape, not {block}. Try --block {fixed}.",
                       signature_.name, block, fixed));
        }
        define("sms", device_.sm_count);
        define("wave", uint64_t{device_.sm_count} * occupancy(device_, problem_.shape, {}).blocks());
        device_variables_ = problem_.variables;
        define_axes("block", block);
        define("block", problem_.shape.threads_per_block());
    }

    /// A size that --arg gives decides the launch, unless it is itself worked out from the launch.
    void take_fixed_sizes(const SizeParameters& sizes) {
        for (const auto& [position, size] : sizes) {
            if (!size.given || !size.given->can_evaluate(device_variables_)) continue;
            const uint64_t value = size.given->count(INT64_MAX, device_variables_);
            largest_fixed_size_ = std::max(largest_fixed_size_, value);
            if (size.axis && signature_.rank > std::max(*size.axis, 1))
                fixed_sides_[static_cast<size_t>(*size.axis)] = value;
        }
    }

    uint64_t choose_n() const {
        if (!options_.n.empty() && (largest_fixed_size_ == 0 || user_gave_n_)) {
            const uint64_t n = parse_count(options_.n, INT64_MAX, problem_.variables);
            if (n == 0) reject(say("plan.zero-n", "--n must be at least 1"));
            return n;
        }
        if (largest_fixed_size_ > 0) return largest_fixed_size_;
        if (options_.grid.empty()) return kUsualN[static_cast<size_t>(problem_.rank - 1)];
        // What the grid covers exactly; along its longest axis, if it is not square.
        uint64_t side = 1;
        for (int axis = 0; axis < problem_.rank; ++axis)
            side = std::max(side, uint64_t{problem_.shape.grid[axis]} * problem_.shape.block[axis]);
        return side;
    }

    void cover_with_blocks() {
        for (int axis = 0; axis < problem_.rank; ++axis) {
            const auto index = static_cast<size_t>(axis);
            const uint64_t threads = cover_.empty() ? fixed_sides_[index].value_or(problem_.n)
                                                    : cover_[index].count(INT64_MAX, problem_.variables);
            const uint64_t blocks = ceil_div<uint64_t>(threads, problem_.shape.block[axis]);
            problem_.shape.grid[axis] = static_cast<uint32_t>(std::min<uint64_t>(blocks, UINT32_MAX));
        }
        check_shape();
    }

    LaunchOptions options_;
    bool user_gave_n_;
    const Header& header_;
    const Signature& signature_;
    const Device& device_;
    Variables device_variables_;
    std::vector<Expression> cover_;
    uint64_t largest_fixed_size_ = 0;
    std::array<std::optional<uint64_t>, 3> fixed_sides_;
    Problem problem_;
};

}  // namespace

Problem settle_problem(const LaunchOptions& options, const Header& header, const Signature& signature,
                       const SizeParameters& sizes, const Device& device, std::optional<Dim3> guessed_block,
                       bool is_one_block) {
    return ProblemSettler(options, header, signature, device).settle(sizes, guessed_block, is_one_block);
}

}  // namespace ww
