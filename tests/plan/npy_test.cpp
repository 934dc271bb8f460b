#include "plan/npy.hpp"

#include "support/messages.hpp"

namespace ww::test {
namespace {

NpyArray array_with_header(const std::string& header) {
    return parse_npy(std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header +
                     "aabbccddeeff");
}

TEST(Npy, ItsHeaderIsAnyPythonDictionary) {
    const NpyArray array = array_with_header(R"({"shape":(2,3),"fortran_order":False,"descr":"<i2"})");
    EXPECT_EQ(array.type.name(), "i16");
    EXPECT_EQ(array.bytes.size(), 12U);
}

TEST(Npy, FortranOrderIsTurnedRound) {
    const NpyArray array = array_with_header("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3)}");
    EXPECT_EQ(array.bytes, "aacceebbddff");
    EXPECT_THAT(array.shape, testing::ElementsAre(2, 3));
}

TEST(Npy, RefusesWhatItWouldMisread) {
    const auto refusal = [](const char* header) { return thrown_by([&] { array_with_header(header); }); };
    EXPECT_THAT(refusal("{'descr': '>f4'}"), says("npy.type", {{"type", ">f4"}}));
    EXPECT_THAT(refusal("{'descr': [('f', '<f4')]}"), says("npy.type"));
    EXPECT_THAT(refusal("{'descr': '<f4', 'fortran_order': False}"), says("npy.missing-key", {{"key", "shape"}}));
    EXPECT_THAT(refusal("{'descr': '<f4', 'fortran_order': False, 'shape': (4,)}"), says("npy.truncated"));
}

}  // namespace
}  // namespace ww::test
