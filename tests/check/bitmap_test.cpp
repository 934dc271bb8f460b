#include "check/bitmap.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Bitmaps, KeepStretchesThatCrossWords) {
    using checks::Extent;
    check::Bitmap bits(300);
    bits.set(60, 200);
    bits.clear(127, 129);
    EXPECT_THAT(bits.stretches(true, 0, 300, 9), ElementsAre(Extent{60, 67}, Extent{129, 71}));
    EXPECT_THAT(bits.stretches(false, 1, 300, 2), ElementsAre(Extent{1, 59}, Extent{127, 2}));
    EXPECT_TRUE(bits.has_any(0, 61));
    EXPECT_FALSE(bits.has_any(200, 300));
}

}  // namespace
}  // namespace ww::test
