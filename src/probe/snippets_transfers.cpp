// The memory level's probes of copies, matrices and textures.
#include <fmt/core.h>

#include "probe/snippets.hpp"

namespace ww::probe {

std::string Snippets::copy(uint32_t site, const ptx::Instruction& instruction, bool limit_is_predicate) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    std::string reads;
    if (const ptx::Operand* limit = source_limit_of(instruction)) {
        reads = limit_is_predicate
                    ? fmt::format("and.pred %ww_in, %ww_in, {}{};\n", limit->negated ? "" : "!", limit->name)
                    : fmt::format("setp.ne.and.u32 %ww_in, {}, 0, %ww_in;\n", text_of(*limit));
    }
    const std::string load =
        access(site, {ptx::Space::global, operands[1].name, operands[1].value}, instruction, reads);
    return load + access(site + 1, {ptx::Space::shared, operands[0].name, operands[0].value}, instruction);
}

std::string Snippets::matrix_rows(uint32_t site, const ptx::Instruction& instruction) {
    const ptx::Operand& address = instruction.operands[instruction.has_result() ? 1 : 0];
    const uint32_t lanes = ptx::pieces_of(instruction).at(0).lanes;
    return access(
        site, {instruction.space, address.name, address.value}, instruction,
        lanes == kWarpSize
            ? ""
            : fmt::format("mov.u32 %ww_a, %laneid;\nsetp.lt.and.u32 %ww_in, %ww_a, {}, %ww_in;\n", lanes));
}

std::string Snippets::tile(uint32_t site, const ptx::Instruction& instruction) {
    const ptx::Operand& address = instruction.operands[instruction.has_result() ? 1 : 0];
    const ptx::Operand stride =
        ptx::stride_of(instruction, ptx::fragment_of(instruction).value_or(ptx::Fragment{}));
    const std::string lanes = find_leader();
    const std::string record = append(site, text_of(stride)) + store_addresses("%ww_lower, %ww_upper, 0, 0");
    return lanes + guard_of(instruction) + find_address({instruction.space, address.name, address.value}) +
           any_lane("%ww_in") + skip_unless("%ww_q", record);
}

std::string Snippets::texel(uint32_t site, const ptx::Instruction& instruction) {
    const ptx::Operand& place = instruction.operands[1];
    const ptx::Operand& index = place.items[0].items.empty() ? place.items[0] : place.items[0].items[0];
    return addresses(site,
                     guard_of(instruction) + fmt::format("mov.b32 %ww_lower, {};\ncvt.u32.u64 %ww_upper, {};\n",
                                                         text_of(index), place.name),
                     true, !instruction.guard.empty());
}

/// Each lane that copies writes its CopyRecord to a list of its own, and has an event that names the list.
std::string Snippets::bulk_copy(uint32_t site, const ptx::Instruction& instruction) {
    const bool loads = instruction.loads_in_bulk();
    const ptx::Operand& far = instruction.operands[loads ? 1 : 0];
    const ptx::Operand& near = instruction.operands[loads ? 0 : 1];
    std::string code = find_leader();
    code += guard_of(instruction) + "setp.ne.and.u32 %ww_in, %ww_below, -1, %ww_in;\n" + claim_list("%ww_in") +
            fmt::format("setp.lt.and.u32 %ww_leaving, %ww_first, {}, %ww_in;\n", layout_.lists);
    const auto put = [&](size_t offset, std::string_view low, std::string_view high) {
        code += element(offsetof(Config, address_lists), "%ww_first", sizeof(Addresses)) +
                fmt::format("@%ww_leaving st.global.v2.u32 [%ww_at+{}], {{{}, {}}};\n", offset, low, high);
    };
    code += find_address({ptx::Space::cluster_shared, near.name, near.value});
    put(offsetof(CopyRecord, shared), "%ww_lower", "%ww_upper");
    code += find_address({loads ? ptx::Space::global : instruction.space, far.name, far.value});
    put(offsetof(CopyRecord, far), "%ww_lower", "%ww_upper");
    const bool has_map = instruction.has(ptx::Modifier::by_tensor_map);
    put(offsetof(CopyRecord, bytes), has_map ? "0" : text_of(instruction.operands[2]), has_map ? "1" : "0");
    if (has_map) {
        const ptx::Operand& corner = far.items[0];
        const std::span given = corner.items.empty() ? std::span(&corner, 1) : std::span(corner.items);
        for (size_t axis = 0; axis < TensorMap::kMostRank; ++axis)
            code += fmt::format("@%ww_leaving st.global.b32 [%ww_at+{}], {};\n",
                                offsetof(CopyRecord, corner) + 4 * axis,
                                axis < given.size() ? text_of(given[axis]) : "0");
        code += "mov.b64 %ww_wide, {%ww_lower, %ww_upper};\n";
        for (size_t at = 0; at < sizeof(TensorMap::Words); at += 16)
            code += fmt::format(
                "@%ww_leaving ld.v4.u32 {0}, [%ww_wide+{1}];\n@%ww_leaving st.global.v4.u32 [%ww_at+{2}], {0};\n",
                "{%ww_a, %ww_b, %ww_c, %ww_d}", at, offsetof(CopyRecord, map) + at);
    }
    std::string record =
        "shfl.sync.idx.b32 %ww_jump, %ww_first, %ww_a, 31, %ww_mask;\nshl.b32 %ww_taken, 1, %ww_a;\n";
    record += append(site, "0", "%ww_taken");
    return code +
           for_each_group(record + store_addresses(fmt::format("%ww_jump, 0, 0, {}", AddressRecord::kListed)));
}

}  // namespace ww::probe
