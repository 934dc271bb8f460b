#include "request/unusual_request.hpp"
#include "support/messages.hpp"

namespace ww::test {
namespace {

TEST(RepeatingCommand, LeavesOutDefaultsAndWhatOnlySavesResults) {
    EXPECT_EQ(command_for({.target = "copy", .saves = {"out=a.npy"}, .stdout_is_taken = true}),
              "warpwatch run copy");
}

TEST(RepeatingCommand, SpellsEveryOptionForAShell) {
    EXPECT_EQ(command_for(unusual_request()),
              "warpwatch run 'my prog.cu' util.cu -I inc -L lib -D A=1 -D B --nvcc=-lm --nvcc=-O1 --encoding BIG5 "
              "--kernel 'flip<32, 33>' --grid 2x3 --block 32 --cluster 2x1 --n 1K --shared 'n*4' --cover n,n --arg "
              "a=iota --arg b=2 "
              "--as-written --backend sim --gpu 0 --device toy --sms 3 --blocks-per-sm 4 --whole --seed 9 --probes "
              "schedule "
              "--buffer 4096 --repeats 7 --timeout 0.1 --keep 5 -- '' --n");
}

}  // namespace
}  // namespace ww::test
