// The common forms again, as plain loops over 32 lanes that the compiler turns into vector code. Each is compiled
// twice: for any CPU, and for those with AVX2. Tests hold both to the scalar definitions.
#include <algorithm>
#include <cmath>
#include <functional>

#include "sim/isa/words.hpp"

namespace ww::sim {
namespace {

using namespace by_lanes;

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
    const Inputs masks{read_mask(context.frame, op.inputs[0]), read_mask(context.frame, op.inputs.back())};
    write_mask(context.frame, op.outputs[0], static_cast<LaneMask>(op.scalar(op, masks)), context.active);
}

/// A kernel parameter that the instruction names, and so the same for every lane.
template <class T>
void named_parameter(const Op& op, Context& context) {
    T value;
    std::memcpy(
        &value,
        context.locate(ptx::Space::global, *input<uint64_t>(op, context, 0) + static_cast<uint64_t>(op.offset),
                       sizeof value, first_lane(context.active), Purpose::read),
        sizeof value);
    Lanes<T> result;
    result.fill(value);
    commit(op, context, result);
}

struct Loop {
    std::array<Handler, 2> handlers{};  ///< portable, then AVX2
    std::array<uint8_t, 4> slots{};     ///< the sizes that the output, then the inputs, must have
    size_t slot_count = 0;
};

/// The instructions that one loop can run: those with exactly these modifiers, and one of these types.
struct Form {
    Opcode opcode = Opcode::unknown;
    ptx::Modifiers modifiers;
    std::array<Type, 4> types;
    Loop loop;
    ptx::Space space = ptx::Space::generic;
    Type source_type;  ///< of a conversion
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
#else
template <Handler Body>
constexpr Handler with_avx2 = portable<Body>;
#endif

template <Handler Body, uint8_t... Slots>
constexpr Loop kLoop{{portable<Body>, with_avx2<Body>}, {Slots...}, sizeof...(Slots)};

template <class Out, auto Function, class... In>
constexpr Loop kMapped = kLoop<lanewise<Out, Function, In...>, sizeof(Out), sizeof(In)...>;

template <class T, class Compare>
constexpr Loop kComparison = kLoop<compare<T, Compare>, 0, sizeof(T), sizeof(T)>;

using enum Type::Kind;
using enum Opcode;
using ptx::Space;

template <class T>
constexpr Type kTypeOf{
    std::is_floating_point_v<T> ? floating : (std::is_signed_v<T> ? signed_integer : unsigned_integer),
    8 * sizeof(T)};

template <uint8_t Bits>
constexpr std::array<Type, 4> kIntegers{{{signed_integer, Bits}, {unsigned_integer, Bits}, {bits, Bits}}};

template <uint8_t Bits>
constexpr std::array<Type, 4> kAnyType{
    {{signed_integer, Bits}, {unsigned_integer, Bits}, {bits, Bits}, {floating, Bits}}};

template <class T>
constexpr auto kOrderings = std::to_array<Form>({
    {setp, {Modifier::lt}, {kTypeOf<T>}, kComparison<T, std::less<>>},
    {setp, {Modifier::le}, {kTypeOf<T>}, kComparison<T, std::less_equal<>>},
    {setp, {Modifier::gt}, {kTypeOf<T>}, kComparison<T, std::greater<>>},
    {setp, {Modifier::ge}, {kTypeOf<T>}, kComparison<T, std::greater_equal<>>},
});

template <class U>
constexpr auto integer_forms() {
    using S = std::make_signed_t<U>;
    constexpr uint8_t kSize = sizeof(U);
    constexpr uint8_t kBits = 8 * kSize;
    constexpr auto kTypes = kIntegers<kBits>;
    return std::to_array<Form>({
        {mov, {}, kAnyType<kBits>, kMapped<U, std::identity{}, U>},
        {selp, {}, kAnyType<kBits>, kLoop<select<U>, kSize, kSize, kSize, 0>},
        {ld, {}, kAnyType<kBits>, kLoop<named_parameter<U>, kSize, 8>, Space::param},
        {add, {}, kTypes, kMapped<U, std::plus{}, U, U>},
        {sub, {}, kTypes, kMapped<U, std::minus{}, U, U>},
        {mul, {Modifier::lo}, kTypes, kMapped<U, std::multiplies{}, U, U>},
        {mad, {Modifier::lo}, kTypes, kMapped<U, [](U a, U b, U c) { return a * b + c; }, U, U, U>},
        {and_, {}, kTypes, kMapped<U, std::bit_and{}, U, U>},
        {or_, {}, kTypes, kMapped<U, std::bit_or{}, U, U>},
        {xor_, {}, kTypes, kMapped<U, std::bit_xor{}, U, U>},
        {shl,
         {},
         kTypes,
         kMapped<U, [](U a, uint32_t n) { return n < kBits ? a << (n % kBits) : 0; }, U, uint32_t>},
        {shr,
         {},
         {kTypeOf<U>},
         kMapped<U, [](U a, uint32_t n) { return n < kBits ? (a >> (n % kBits)) : 0; }, U, uint32_t>},
        {shr,
         {},
         {kTypeOf<S>},
         kMapped<S, [](S a, uint32_t n) { return (a >> (n < kBits ? n : kBits - 1U)); }, S, uint32_t>},
        {rem, {}, {kTypeOf<U>}, kMapped<U, [](U a, U b) { return b == 0 ? ~U{0} : a % b; }, U, U>},
        {setp, {Modifier::eq}, kTypes, kComparison<U, std::equal_to<>>},
        {setp, {Modifier::ne}, kTypes, kComparison<U, std::not_equal_to<>>},
    });
}

/// The bits of a single-precision result. A GPU has one NaN.
uint32_t single(float value) { return std::isnan(value) ? 0x7FFFFFFF : std::bit_cast<uint32_t>(value); }

/// Those that round to nearest whether or not they say so.
constexpr auto float_forms(ptx::Modifiers rounding) {
    using F = float;
    using D = double;
    return std::to_array<Form>({
        {add, rounding, {kTypeOf<F>}, kMapped<uint32_t, [](F a, F b) { return single(a + b); }, F, F>},
        {sub, rounding, {kTypeOf<F>}, kMapped<uint32_t, [](F a, F b) { return single(a - b); }, F, F>},
        {mul, rounding, {kTypeOf<F>}, kMapped<uint32_t, [](F a, F b) { return single(a * b); }, F, F>},
        {Opcode::div, rounding, {kTypeOf<F>}, kMapped<uint32_t, [](F a, F b) { return single(a / b); }, F, F>},
        {Opcode::fma,
         rounding,
         {kTypeOf<F>},
         kMapped<uint32_t, [](F a, F b, F c) { return single(std::fma(a, b, c)); }, F, F, F>},
        {neg, rounding, {kTypeOf<F>}, kMapped<uint32_t, [](F a) { return single(-a); }, F>},
        {add, rounding, {kTypeOf<D>}, kMapped<D, std::plus{}, D, D>},
        {mul, rounding, {kTypeOf<D>}, kMapped<D, std::multiplies{}, D, D>},
        {Opcode::fma, rounding, {kTypeOf<D>}, kMapped<D, [](D a, D b, D c) { return std::fma(a, b, c); }, D, D, D>},
    });
}

template <class To, class From>
constexpr Form conversion(ptx::Modifiers modifiers = {}) {
    return {cvt, modifiers, {kTypeOf<To>}, kMapped<To, std::identity{}, From>, Space::generic, kTypeOf<From>};
}

constexpr auto kOtherForms = std::to_array<Form>({
    {mul,
     {Modifier::wide},
     {kTypeOf<int32_t>},
     kMapped<int64_t, [](int32_t a, int32_t b) { return int64_t{a} * b; }, int32_t, int32_t>},
    {mul,
     {Modifier::wide},
     {kU32},
     kMapped<uint64_t, [](uint32_t a, uint32_t b) { return uint64_t{a} * b; }, uint32_t, uint32_t>},
    {setp, {Modifier::eq}, {kTypeOf<float>}, kComparison<float, std::equal_to<>>},
    conversion<float, int32_t>({Modifier::rn}),
    conversion<int64_t, int32_t>(),
    conversion<uint64_t, uint32_t>(),
    conversion<uint32_t, uint64_t>(),
    {cvta, {Modifier::to}, {kU64}, kMapped<uint64_t, std::identity{}, uint64_t>, Space::global},
    {and_, {}, {kPredicate}, kLoop<on_predicates, 0, 0, 0>},
    {or_, {}, {kPredicate}, kLoop<on_predicates, 0, 0, 0>},
    {xor_, {}, {kPredicate}, kLoop<on_predicates, 0, 0, 0>},
    {not_, {}, {kPredicate}, kLoop<on_predicates, 0, 0>},
    {mov, {}, {kPredicate}, kLoop<on_predicates, 0, 0>},
    // nvcc keeps shared addresses in 32-bit registers, and NVRTC in 64-bit ones.
    {ld, {}, kAnyType<32>, kLoop<shared_word<true, uint32_t>, 4, 4>, Space::shared},
    {ld, {}, kAnyType<32>, kLoop<shared_word<true, uint64_t>, 4, 8>, Space::shared},
    {st, {}, kAnyType<32>, kLoop<shared_word<false, uint32_t>, 4, 4>, Space::shared},
    {st, {}, kAnyType<32>, kLoop<shared_word<false, uint64_t>, 8, 4>, Space::shared},
    {ld, {}, kAnyType<32>, kLoop<global_word<true>, 4, 8>, Space::global},
    {ld, {Modifier::nc}, kAnyType<32>, kLoop<global_word<true>, 4, 8>, Space::global},
    {st, {}, kAnyType<32>, kLoop<global_word<false>, 8, 4>, Space::global},
});

constexpr auto kForms32 = integer_forms<uint32_t>();
constexpr auto kForms64 = integer_forms<uint64_t>();
constexpr auto kPlainFloatForms = float_forms({});
constexpr auto kNearestFloatForms = float_forms({Modifier::rn});
constexpr auto kAllForms = std::to_array<std::span<const Form>>(
    {kForms32, kForms64, kPlainFloatForms, kNearestFloatForms, kOtherForms, kOrderings<int32_t>,
     kOrderings<uint32_t>, kOrderings<int64_t>, kOrderings<uint64_t>, kOrderings<float>});

bool fits(const Form& form, const ptx::Instruction& instruction, const Op& op) {
    if (form.opcode != op.opcode || form.modifiers != op.modifiers || form.space != instruction.space) return false;
    if (std::ranges::find(form.types, op.type) == form.types.end() ||
        op.source_type != (form.opcode == cvt ? form.source_type : op.type))
        return false;
    const size_t outputs = op.outputs.size();
    if (outputs != (instruction.has_result() ? 1 : 0) || outputs + op.inputs.size() != form.loop.slot_count)
        return false;
    for (size_t i = 0; i < form.loop.slot_count; ++i) {
        if ((i < outputs ? op.outputs[i] : op.inputs[i - outputs]).bytes != form.loop.slots[i]) return false;
    }
    return true;
}

}  // namespace

bool has_avx2() {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

void vectorize(const ptx::Instruction& instruction, Op& op, bool allow_avx2) {
    const bool varying_parameter = instruction.space == Space::param && op.memory == ptx::Memory::load &&
                                   (op.space != Space::param || instruction.operands[1].name.starts_with('%'));
    if (!is_modelled(op.type) || varying_parameter || (op.opcode == mov && op.scalar == nullptr)) return;
    for (const std::span<const Form> forms : kAllForms) {
        for (const Form& form : forms) {
            if (!fits(form, instruction, op)) continue;
            op.careful = op.run;
            op.is_vectorized = true;
            op.run = form.loop.handlers[allow_avx2 && has_avx2() ? 1 : 0];
            return;
        }
    }
}

}  // namespace ww::sim
