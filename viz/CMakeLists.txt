warpwatch_library(scene USES ww_base PRIVATE PkgConfig::pango ZLIB::ZLIB GIF::GIF)
target_include_directories(ww_scene SYSTEM PRIVATE ${STB_INCLUDE_DIR})
warpwatch_library(views USES ww_scene ww_analysis)
warpwatch_library(window USES ww_views PRIVATE PkgConfig::sdl PkgConfig::imgui)
