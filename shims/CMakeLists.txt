# The shims are compiled with each user's program. Building them here too holds them to our warnings and lint.
foreach(backend sim host)
    file(GLOB sources CONFIGURE_DEPENDS ${backend}/*.cpp)
    add_library(ww_shims_${backend} OBJECT ${sources})
    target_include_directories(ww_shims_${backend} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
    target_compile_options(ww_shims_${backend} PRIVATE -O0 -Wno-deprecated-declarations
                           "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/call_solve.hpp")
    set_target_properties(ww_shims_${backend} PROPERTIES CXX_STANDARD 17)
endforeach()
