#include "support/gallery_reference.hpp"

#include <cmath>
#include <map>

#include "base/half.hpp"
#include "notation/notation.hpp"
#include "support/common.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

/// A job's inputs, and a check of its one output against a function of the element's index.
class Reference {
public:
    Reference(const Job& job, const Outputs& outputs) : job_(job), outputs_(outputs) {}

    std::vector<float> floats(size_t argument) const {
        return values_in<float>(job_.arguments[argument].initial_contents());
    }
    std::vector<int> ints(size_t argument) const {
        return values_in<int>(job_.arguments[argument].initial_contents());
    }
    size_t scalar(size_t argument) const { return static_cast<size_t>(ints(argument)[0]); }
    size_t block() const { return job_.shape.threads_per_block(); }
    size_t threads() const { return job_.shape.threads(); }

    template <class ValueAt>
    void expect(size_t argument, ValueAt value_at) const {
        const auto got = values_in<decltype(value_at(0))>(outputs_.at(argument));
        ASSERT_FALSE(got.empty());
        for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], value_at(i)) << "element " << i;
    }

    std::vector<double> halves(size_t argument) const {
        std::vector<double> all;
        for (const uint16_t bits : values_in<uint16_t>(job_.arguments[argument].initial_contents()))
            all.push_back(widen_float(bits, kHalf));
        return all;
    }
    std::vector<float> results(size_t argument) const { return values_in<float>(outputs_.at(argument)); }

private:
    const Job& job_;
    const Outputs& outputs_;
};

float chain(float x, size_t rounds, float factor, float addend) {
    for (size_t k = 0; k < rounds; ++k) x = std::fma(x, factor, addend);
    return x;
}

void check_elementwise(const Reference& r, const std::function<float(float)>& map) {
    const auto in = r.floats(0);
    r.expect(1, [&](size_t i) { return map(in[i]); });
}

void check_two_paths(const Reference& r, size_t period) {
    const auto in = r.floats(0);
    r.expect(1, [&](size_t i) {
        float x = in[i];
        for (int k = 0; k < 100; ++k)
            x = i % r.block() / period % 2 == 0 ? std::fma(x, 0.99F, 0.01F) : std::fma(x, -x, 0.7F);
        return chain(x, 50, 0.9F, 0.2F);
    });
}

void check_block_sums(const Reference& r) {
    const auto in = r.ints(0);
    r.expect(1, [&](size_t block) {
        int sum = 0;
        for (size_t i = block * r.block(); i < std::min(in.size(), (block + 1) * r.block()); ++i) sum += in[i];
        return sum;
    });
}

void check_scan(const Reference& r) {
    const auto in = r.ints(0);
    r.expect(1, [&](size_t i) {
        int total = 0;
        for (size_t k = i - i % r.block(); k <= i; ++k) total += in[k];
        return total;
    });
}

void check_stencil(const Reference& r) {
    const auto in = r.ints(0);
    r.expect(1, [&](size_t i) { return (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < in.size() ? in[i + 1] : 0); });
}

void check_transpose(const Reference& r) {
    const auto in = r.floats(0);
    const size_t n = r.scalar(2);
    r.expect(1, [&](size_t i) { return in[i % n * n + i / n]; });
}

void check_straggler(const Reference& r) {
    const auto in = r.floats(0);
    const size_t slow_warp = r.scalar(3);
    r.expect(1, [&](size_t i) {
        const size_t mirror = r.block() - 1 - i % r.block();
        const size_t from = i - i % r.block() + mirror;
        const float x =
            chain(from < in.size() ? in[from] : 0, mirror / 32 == slow_warp ? 800 : 100, 0.999F, 0.001F);
        return chain(x, 100, 0.99F, 0.01F);
    });
}

void check_matmul(const Reference& r) {
    const auto a = r.floats(0);
    const auto b = r.floats(1);
    const size_t n = r.scalar(3);
    r.expect(2, [&](size_t i) {
        float sum = 0;
        for (size_t k = 0; k < n; ++k) sum = std::fma(a[i / n * n + k], b[k * n + i % n], sum);
        return sum;
    });
}

/// Tensor cores cut their sums short, and do not round them.
void check_half_matmul(const Reference& r) {
    const auto a = r.halves(0);
    const auto b = r.halves(1);
    const auto c = r.results(2);
    const size_t n = r.scalar(3);
    ASSERT_EQ(c.size(), n * n);
    for (size_t i = 0; i < c.size(); ++i) {
        double sum = 0;
        for (size_t k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
        ASSERT_NEAR(c[i], sum, 1e-4) << "element " << i;
    }
}

void check_histogram(const Reference& r) {
    const auto in = r.ints(0);
    r.expect(1, [&](size_t bin) {
        return static_cast<int>(
            std::ranges::count_if(in, [&](int value) { return static_cast<size_t>(value * 37 & 255) == bin; }));
    });
}

void check_pipeline(const Reference& r) {
    check_elementwise(r, [](float x) { return chain(x, 100, 0.99F, 0.01F); });
}

void check_hand_over(const Reference& r) {
    check_elementwise(
        r, [&](float x) { return chain(chain(x, r.scalar(3) / 3, 0.99F, 0.01F), r.scalar(4), 0.999F, 0.001F); });
}

void check_collatz(const Reference& r) {
    r.expect(0, [](size_t i) {
        int steps = 0;
        for (uint64_t value = i + 1; value != 1; ++steps) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        return steps;
    });
}

void check_vector_add(const Reference& r) {
    const auto a = r.floats(0);
    const auto b = r.floats(1);
    r.expect(2, [&](size_t i) { return a[i] + b[i]; });
}

void check_index(const Reference& r, size_t per_row, size_t per_layer) {
    const size_t n = r.scalar(1);
    r.expect(0, [&](size_t i) { return static_cast<int>(i / n / n * per_layer + i / n % n * per_row + i % n); });
}

void check_strided_sums(const Reference& r) {
    const auto in = r.floats(0);
    r.expect(1, [&](size_t thread) {
        float sum = 0;
        for (size_t i = thread; i < r.scalar(2); i += r.threads()) sum += chain(in[i], 64, 0.9F, 0.1F);
        return sum;
    });
}

void check_message(const Reference& r) {
    const auto in = r.ints(0);
    r.expect(1, [&](size_t i) { return in[i] + 42; });
}

const std::map<std::string, std::function<void(const Reference&)>>& references() {
    using R = const Reference&;
    static const std::map<std::string, std::function<void(R)>> table{
        {"block_sum", check_block_sums},
        {"cluster_histogram", check_histogram},
        {"collatz", check_collatz},
        {"copy", [](R r) { check_elementwise(r, [](float x) { return x; }); }},
        {"count_atomic", [](R r) { r.expect(0, [&](size_t /*i*/) { return static_cast<int>(r.threads()); }); }},
        {"diverge_by_warp", [](R r) { check_two_paths(r, 32); }},
        {"diverge_even_odd", [](R r) { check_two_paths(r, 1); }},
        {"fma", [](R r) { check_elementwise(r, [](float x) { return chain(x, 2000, 0.999F, 0.001F); }); }},
        {"grid_stride", [](R r) { check_elementwise(r, [](float x) { return 2 * x; }); }},
        {"image_columns", [](R r) { check_elementwise(r, [](float x) { return 1 - x; }); }},
        {"image_rows", [](R r) { check_elementwise(r, [](float x) { return 1 - x; }); }},
        {"index_2d", [](R r) { check_index(r, 1000, 0); }},
        {"index_3d", [](R r) { check_index(r, 100, 10000); }},
        {"load_and_work", check_strided_sums},
        {"matmul_tiled", check_matmul},
        {"message", check_message},
        {"mma_gemm", check_half_matmul},
        {"mma_gemm_swizzled", check_half_matmul},
        {"pipeline_overlapped", check_pipeline},
        {"pipeline_serial", check_pipeline},
        {"producer_consumer", check_hand_over},
        {"reduce_interleaved", check_block_sums},
        {"reduce_sequential", check_block_sums},
        {"reduce_shuffle", check_block_sums},
        {"scan", check_scan},
        {"stencil", check_stencil},
        {"straggler", check_straggler},
        {"tail_wave", [](R r) { check_elementwise(r, [](float x) { return chain(x, 1000, 0.999F, 0.001F); }); }},
        {"transpose_naive", check_transpose},
        {"transpose_padded", check_transpose},
        {"transpose_tiled", check_transpose},
        {"vector_add", check_vector_add},
        {"wmma_gemm", check_half_matmul},
    };
    return table;
}

}  // namespace

std::string modest_size_of(const std::string& name) {
    if (name == "fma" || name == "tail_wave") return "4096";
    if (name.starts_with("reduce_")) return "1024";
    if (name.starts_with("diverge_")) return "128";
    return name.starts_with("image_") || name.starts_with("transpose_") ? "256" : "";
}

std::vector<Request> gallery_requests() {
    std::vector<Request> requests;
    for (const std::string& name : gallery::names()) {
        if (open_target({.target = name}).header.lesson.starts_with("Wrong on purpose"))
            continue;  // no result is right
        Request usual{.target = name, .repeats = 1};
        usual.launch.n = modest_size_of(name);
        const Header header = open_target(usual).header;
        const auto rank = static_cast<size_t>(parse_extent(header.defaults.block).rank() - 1);
        Request awkward = usual;
        awkward.launch.n = std::array{"777", "45", "11"}[rank];
        if (!header.fixed_block) awkward.launch.block = std::array{"180", "7x9", "5x3x7"}[rank];
        // One that is written for whole tiles gets an odd number of them.
        if (header.fixed_block && !header.defaults.cover.empty()) awkward.launch.n = header.defaults.n + "*3/2";
        requests.push_back(usual);
        requests.push_back(awkward);
    }
    return requests;
}

void expect_reference_outputs(const std::string& name, const Job& job, const Outputs& outputs) {
    ASSERT_TRUE(references().contains(name)) << name << " has no CPU reference";
    references().at(name)(Reference(job, outputs));
}

}  // namespace ww::test
