// The common forms again, as plain loops over 32 lanes that the compiler turns into vector code. Each is compiled
// twice: for any CPU, and for those with AVX2. Tests hold both to the scalar definitions.
#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/instructions.hpp"
#include "sim/isa/traffic.hpp"

namespace ww::sim {
namespace {

template <class T>
using Lanes = std::array<T, kWarpSize>;

constexpr Lanes<uint32_t> kLaneBits = [] {
    Lanes<uint32_t> bits{};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

template <class T>
const T* input(const Op& op, const Context& context, size_t index) {
    return lanes_of<T>(context.frame, op.inputs[index]);
}

template <class T>
void commit(const Op& op, const Context& context, const Lanes<T>& result) {
    T* out = lanes_of<T>(context.frame, op.outputs[0]);
    const LaneMask active = context.active;
    if ((active | context.dead) == kAllLanes) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) out[lane] = result[lane];
        return;
    }
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        out[lane] = (active & kLaneBits[lane]) != 0 ? result[lane] : out[lane];
}

template <class Out, auto Function, class... In>
void lanewise(const Op& op, Context& context) {
    [&]<size_t... Index>(std::index_sequence<Index...>) {
        const std::tuple inputs{input<In>(op, context, Index)...};
        Lanes<Out> result;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane)
            result[lane] = static_cast<Out>(Function(std::get<Index>(inputs)[lane]...));
        commit(op, context, result);
    }(std::index_sequence_for<In...>());
}

template <class T, class Compare>
void compare(const Op& op, Context& context) {
    const T* a = input<T>(op, context, 0);
    const T* b = input<T>(op, context, 1);
    LaneMask result = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        result |= kLaneBits[lane] & (Compare()(a[lane], b[lane]) ? kAllLanes : 0);
    write_mask(context.frame, op.outputs[0], result, context.active);
}

template <class T>
void select(const Op& op, Context& context) {
    const LaneMask first = read_mask(context.frame, op.inputs[2]);
    const T* a = input<T>(op, context, 0);
    const T* b = input<T>(op, context, 1);
    Lanes<T> result;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        result[lane] = (first & kLaneBits[lane]) != 0 ? a[lane] : b[lane];
    commit(op, context, result);
}

void on_predicates(const Op& op, Context& context) {
    const Inputs masks{read_mask(context.frame, op.inputs[0]),
                       read_mask(context.frame, op.inputs[op.input_count - 1U])};
    write_mask(context.frame, op.outputs[0], static_cast<LaneMask>(op.scalar(op, masks)), context.active);
}

/// The active lanes' offsets into `area`, and 0 for the others. False if any lane needs the careful path.
template <class Register, class Address>
bool offsets_within(const Op& op, const Context& context, Address origin, size_t size, Lanes<Address>& offsets) {
    const Register* base = input<Register>(op, context, 0);
    const Address shift = static_cast<Address>(op.offset) - origin;
    const auto last = static_cast<Address>(size - 4);
    const LaneMask active = context.active;
    Address bad = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] =
            (static_cast<Address>(base[lane]) + shift) & ((active & kLaneBits[lane]) != 0 ? ~Address{0} : 0);
        bad |= (offsets[lane] & 3) | (offsets[lane] > last ? 1 : 0);
    }
    return bad == 0 && size >= 4;
}

template <bool IsLoad, class Address>
void move_words(const Op& op, const Context& context, std::byte* area, const Lanes<Address>& offsets) {
    if constexpr (IsLoad) {
        // Straight into the register where that is allowed: gathering into a copy first stalls the vector loads of
        // it.
        Lanes<uint32_t> copy;
        const bool whole = (context.active | context.dead) == kAllLanes;
        uint32_t* result = whole ? lanes_of<uint32_t>(context.frame, op.outputs[0]) : copy.data();
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) std::memcpy(&result[lane], area + offsets[lane], 4);
        if (!whole) commit(op, context, copy);
    } else {
        const uint32_t* values = input<uint32_t>(op, context, 1);
        for_each_lane(context.active, [&](uint32_t lane) { std::memcpy(area + offsets[lane], &values[lane], 4); });
    }
}

template <class Register>
void learn_pattern(const Op& op, const Context& context, SharedPattern& pattern) {
    Lanes<uint32_t>& offsets = pattern.offsets;
    pattern.has_offsets = offsets_within<Register>(op, context, 0U, context.shared.size(), offsets);
    if (!pattern.has_offsets) return;

    const LaneMask active = context.active;
    uint32_t lowest = UINT32_MAX;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        lowest = std::min(lowest, offsets[lane] | ((active & kLaneBits[lane]) != 0 ? 0 : UINT32_MAX));
    for (uint32_t& offset : offsets) offset = std::max(offset, lowest) - lowest;
    pattern.extent = 0;
    for (const uint32_t offset : offsets) pattern.extent = std::max(pattern.extent, offset);
    pattern.lowest = lowest - op.offset;
    pattern.wavefronts = 1;
    if (pattern.extent < 4 * kWarpSize) return;  // within one row of banks, no two words share a bank
    Addresses addresses;
    std::ranges::copy(offsets, addresses.begin());
    pattern.wavefronts = shared_wavefronts(addresses, active, 4, true);
}

template <bool IsLoad, class Register>
void shared_word(const Op& op, Context& context) {
    SharedPattern& pattern = context.patterns[op.pattern];
    if (!op.repeats_pattern || !pattern.has_offsets) learn_pattern<Register>(op, context, pattern);
    const auto start = static_cast<uint64_t>(pattern.lowest) + static_cast<uint64_t>(op.offset);
    if (!pattern.has_offsets || start % 4 != 0 || start > context.shared.size() ||
        start + pattern.extent + 4 > context.shared.size()) {
        op.careful(op, context);
        return;
    }
    if (!op.merged) context.demand->wavefronts += static_cast<float>(pattern.wavefronts);
    move_words<IsLoad>(op, context, context.shared.data() + start, pattern.offsets);
}

template <bool IsLoad>
void global_word(const Op& op, Context& context) {
    const uint64_t first =
        input<uint64_t>(op, context, 0)[first_lane(context.active)] + static_cast<uint64_t>(op.offset);
    const GlobalMemory::Region& region = context.global->region_of(first);
    const uint64_t origin = region.base;
    const std::span<std::byte> area = region.bytes;
    Addresses offsets;
    if (!offsets_within<uint64_t>(op, context, origin, area.size(), offsets)) {
        op.careful(op, context);
        return;
    }
    move_words<IsLoad>(op, context, area.data(), offsets);
    for (uint64_t& offset : offsets) offset += origin;
    charge_global(context, offsets, context.active, 4, IsLoad);
}

/// A kernel parameter that the instruction names, and so the same for every lane.
template <class T>
void named_parameter(const Op& op, Context& context) {
    T value;
    std::memcpy(
        &value,
        context.locate(ptx::Space::global, *input<uint64_t>(op, context, 0) + static_cast<uint64_t>(op.offset),
                       sizeof value, first_lane(context.active), "reads"),
        sizeof value);
    Lanes<T> result;
    result.fill(value);
    commit(op, context, result);
}

struct Form {
    std::array<Handler, 2> handlers;  ///< portable, then AVX2
    std::vector<uint8_t> slots;       ///< the sizes that the output, then the inputs, must have
};

template <Handler Body>
[[gnu::flatten]] void portable(const Op& op, Context& context) {
    Body(op, context);
}

#if defined(__x86_64__)
template <Handler Body>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] void with_avx2(const Op& op, Context& context) {
    Body(op, context);
}

bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#else
template <Handler Body>
constexpr Handler with_avx2 = portable<Body>;

bool has_avx2() { return false; }
#endif

template <Handler Body>
Form form(std::vector<uint8_t> slots) {
    return {{portable<Body>, with_avx2<Body>}, std::move(slots)};
}

template <class Out, auto Function, class... In>
Form mapped() {
    return form<lanewise<Out, Function, In...>>({sizeof(Out), sizeof(In)...});
}

using Forms = std::map<std::string, Form>;

/// nvcc keeps shared addresses in 32-bit registers, and NVRTC in 64-bit ones.
constexpr const char* kWideAddress = " at a 64-bit address";

template <class T>
void add_comparisons(Forms& forms, const std::string& type) {
    const std::vector<uint8_t> slots{0, sizeof(T), sizeof(T)};
    forms["setp.eq." + type] = form<compare<T, std::equal_to<>>>(slots);
    forms["setp.lt." + type] = form<compare<T, std::less<>>>(slots);
    forms["setp.le." + type] = form<compare<T, std::less_equal<>>>(slots);
    forms["setp.gt." + type] = form<compare<T, std::greater<>>>(slots);
    forms["setp.ge." + type] = form<compare<T, std::greater_equal<>>>(slots);
    if constexpr (std::is_integral_v<T>) forms["setp.ne." + type] = form<compare<T, std::not_equal_to<>>>(slots);
}

template <class U>
void add_integer_forms(Forms& forms, const std::string& bits) {
    using S = std::make_signed_t<U>;
    constexpr uint32_t kBits = 8 * sizeof(U);
    for (const char* kind : {"s", "u", "b", "f"}) {
        forms["mov." + (kind + bits)] = mapped<U, std::identity{}, U>();
        forms["selp." + (kind + bits)] = form<select<U>>({sizeof(U), sizeof(U), sizeof(U), 0});
        forms["ld.param." + (kind + bits)] = form<named_parameter<U>>({sizeof(U), 8});
    }
    for (const char* kind : {"s", "u"}) {
        forms["add." + (kind + bits)] = mapped<U, std::plus{}, U, U>();
        forms["sub." + (kind + bits)] = mapped<U, std::minus{}, U, U>();
        forms["mul.lo." + (kind + bits)] = mapped<U, std::multiplies{}, U, U>();
        forms["mad.lo." + (kind + bits)] = mapped<U, [](U a, U b, U c) { return a * b + c; }, U, U, U>();
    }
    forms["and.b" + bits] = mapped<U, std::bit_and{}, U, U>();
    forms["or.b" + bits] = mapped<U, std::bit_or{}, U, U>();
    forms["xor.b" + bits] = mapped<U, std::bit_xor{}, U, U>();
    forms["shl.b" + bits] =
        mapped<U, [](U a, uint32_t n) { return n < kBits ? a << (n % kBits) : 0; }, U, uint32_t>();
    forms["shr.u" + bits] =
        mapped<U, [](U a, uint32_t n) { return n < kBits ? (a >> (n % kBits)) : 0; }, U, uint32_t>();
    forms["shr.s" + bits] =
        mapped<S, [](S a, uint32_t n) { return (a >> (n < kBits ? n : kBits - 1)); }, S, uint32_t>();
    forms["rem.u" + bits] = mapped<U, [](U a, U b) { return b == 0 ? ~U{0} : a % b; }, U, U>();
    add_comparisons<S>(forms, "s" + bits);
    add_comparisons<U>(forms, "u" + bits);
    forms["setp.eq.b" + bits] = forms["setp.eq.u" + bits];
}

/// The bits of a single-precision result. A GPU has one NaN.
uint32_t single(float value) { return std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<uint32_t>(value); }

void add_float_forms(Forms& forms) {
    using F = float;
    for (const std::string rounding : {"", ".rn"}) {
        forms["add" + rounding + ".f32"] = mapped<uint32_t, [](F a, F b) { return single(a + b); }, F, F>();
        forms["sub" + rounding + ".f32"] = mapped<uint32_t, [](F a, F b) { return single(a - b); }, F, F>();
        forms["mul" + rounding + ".f32"] = mapped<uint32_t, [](F a, F b) { return single(a * b); }, F, F>();
        forms["add" + rounding + ".f64"] = mapped<double, std::plus{}, double, double>();
        forms["mul" + rounding + ".f64"] = mapped<double, std::multiplies{}, double, double>();
    }
    forms["fma.rn.f32"] = mapped<uint32_t, [](F a, F b, F c) { return single(std::fma(a, b, c)); }, F, F, F>();
    forms["fma.rn.f64"] =
        mapped<double, [](double a, double b, double c) { return std::fma(a, b, c); }, double, double, double>();
    forms["div.rn.f32"] = mapped<uint32_t, [](F a, F b) { return single(a / b); }, F, F>();
    forms["neg.f32"] = mapped<uint32_t, [](F a) { return single(-a); }, F>();
    forms["cvt.rn.f32.s32"] = mapped<F, std::identity{}, int32_t>();
    add_comparisons<F>(forms, "f32");
}

Forms all_forms() {
    Forms forms;
    add_integer_forms<uint32_t>(forms, "32");
    add_integer_forms<uint64_t>(forms, "64");
    add_float_forms(forms);
    forms["mul.wide.s32"] =
        mapped<int64_t, [](int32_t a, int32_t b) { return int64_t{a} * b; }, int32_t, int32_t>();
    forms["mul.wide.u32"] =
        mapped<uint64_t, [](uint32_t a, uint32_t b) { return uint64_t{a} * b; }, uint32_t, uint32_t>();
    forms["cvt.s64.s32"] = mapped<int64_t, std::identity{}, int32_t>();
    forms["cvt.u64.u32"] = mapped<uint64_t, std::identity{}, uint32_t>();
    forms["cvt.u32.u64"] = mapped<uint32_t, std::identity{}, uint64_t>();
    forms["cvta.to.global.u64"] = forms["mov.u64"];
    for (const char* name : {"and.pred", "or.pred", "xor.pred"}) forms[name] = form<on_predicates>({0, 0, 0});
    for (const char* name : {"not.pred", "mov.pred"}) forms[name] = form<on_predicates>({0, 0});
    for (const std::string type : {"f32", "u32", "s32", "b32"}) {
        forms["ld.shared." + type] = form<shared_word<true, uint32_t>>({4, 4});
        forms["st.shared." + type] = form<shared_word<false, uint32_t>>({4, 4});
        forms["ld.shared." + type + kWideAddress] = form<shared_word<true, uint64_t>>({4, 8});
        forms["st.shared." + type + kWideAddress] = form<shared_word<false, uint64_t>>({8, 4});
        forms["ld.global." + type] = forms["ld.global.nc." + type] = form<global_word<true>>({4, 8});
        forms["st.global." + type] = form<global_word<false>>({8, 4});
    }
    return forms;
}

}  // namespace

void vectorize(const ptx::Instruction& instruction, Op& op, bool allow_avx2) {
    static const Forms forms = all_forms();
    const auto found = forms.find(instruction.spelling() +
                                  (op.space == ptx::Space::shared && op.inputs[0].bytes == 8 ? kWideAddress : ""));
    if (found == forms.end()) return;
    std::vector<uint8_t> slots;
    slots.reserve(op.outputs.size() + op.inputs.size());
    for (size_t i = 0; i < op.output_count; ++i) slots.push_back(op.outputs[i].bytes);
    for (size_t i = 0; i < op.input_count; ++i) slots.push_back(op.inputs[i].bytes);
    const bool varying_parameter = instruction.has("param") &&
                                   (op.space != ptx::Space::param || instruction.operands[1].name.starts_with('%'));
    if (slots != found->second.slots || varying_parameter || (instruction.opcode == "mov" && op.scalar == nullptr))
        return;
    op.careful = op.run;
    op.run = found->second.handlers[allow_avx2 && has_avx2() ? 1 : 0];
}

}  // namespace ww::sim
