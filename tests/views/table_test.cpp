#include "views/table.hpp"

#include <gmock/gmock.h>

#include "window/actions.hpp"

namespace ww::test {
namespace {

TEST(ViewTable, EachViewIsFoundByItsNameAndByAKeyOfItsOwn) {
    for (const viz::View& view : viz::all_views()) {
        SCOPED_TRACE(view.id.name);
        EXPECT_EQ(viz::find_view(view.id), &view);
        EXPECT_EQ(viz::view_for_key(view.key), view.key.empty() ? nullptr : &view);
        EXPECT_FALSE(viz::action_for(view.key));
    }
    EXPECT_EQ(viz::find_view({}), nullptr);
    EXPECT_EQ(&viz::view_after(viz::all_views().back().id), viz::all_views().data());
}

TEST(ViewTable, EachPanelHasWhatItsRowPromises) {
    for (const viz::View& view : viz::all_views()) {
        SCOPED_TRACE(view.id.name);
        EXPECT_TRUE(view.panel->title != nullptr && view.panel->draw != nullptr);
        EXPECT_TRUE(view.clock == viz::Clock::none || view.panel->extent != nullptr);
        EXPECT_EQ(view.panel->shows != nullptr || view.panel->positions != nullptr,
                  view.scope != viz::Scope::launch);
    }
}

}  // namespace
}  // namespace ww::test
