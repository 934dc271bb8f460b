#include "base/text.hpp"
#include "sim/isa/ptx_threads.hpp"

namespace ww::test {
namespace {

/// The names in backquotes under one heading of docs/instructions.md.
std::vector<std::string> names_under(const std::string& heading) {
    const std::string page = read_file(in_checkout("docs/instructions.md"));
    const size_t start = page.find("# " + heading + "\n");
    const std::string section = page.substr(start, page.find("\n#", start) - start);
    const auto pieces = split(section, '`');
    std::vector<std::string> names;
    for (size_t i = 1; i < pieces.size(); i += 2) names.emplace_back(pieces[i]);
    return names;
}

/// Whether the simulator has no definition of it for a type. One that it has may miss its operands instead.
bool lacks(const std::string& opcode, const std::string& type) {
    try {
        words_after("@%p0 " + opcode + type + ";");
        return false;
    } catch (const Error& error) {
        return testing::Value(error.message(), says("unsupported.opcode"));
    }
}

TEST(InstructionsPage, ListsExactlyTheOpcodesThatRunAndThoseThatDoNot) {
    std::vector<std::string> running;
    std::vector<std::string> refused;
    for (const std::string name : {
#define WW_OPCODE(enumerator, name, ...) name,
#include "ptx/opcodes.def"
#undef WW_OPCODE
         }) {
        if (!name.empty()) (lacks(name, ".s32") && lacks(name, ".f32") ? refused : running).push_back(name);
    }
    EXPECT_THAT(names_under("Instructions that run"), testing::UnorderedElementsAreArray(running));
    EXPECT_THAT(names_under("Instructions that are refused"), testing::UnorderedElementsAreArray(refused));
}

TEST(InstructionsPage, ListsFormsThatAreRefused) {
    const std::vector<std::pair<std::string, std::string>> forms{
        {"cvt.rs", "cvt.rs.satfinite.e4m3x4.f32 %r0, {%r1, %r2, %r3, %r4}, %r5;"},
        {"shfl", "shfl.up.b32 %r0, %r1, 1, 0;"},
        {"vote", "vote.all.pred %p0, %p1;"},
        {"%gridid", "mov.u64 %d0, %gridid;"},
        {"%pm0", "mov.u32 %r0, %pm0;"}};
    std::vector<std::string> names;
    for (const auto& form : forms) {
        names.push_back(form.first);
        EXPECT_THAT(thrown_by<Error>([&] { words_after(form.second); }), says("sim.unsupported"));
    }
    EXPECT_EQ(names_under("Forms that are refused"), names);
}

}  // namespace
}  // namespace ww::test
