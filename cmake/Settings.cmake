set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Designated initializers leave fields to their defaults on purpose. GCC 12 sees overlaps in std::string that
# are not there (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                    $<$<BOOL:${WARPWATCH_WERROR}>:-Werror>)
# Clang 19 reports libstdc++ 12's own use of get_temporary_buffer; GCC still reports any of ours.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# Results must not depend on whether the compiler fuses a multiply and an add.
add_compile_options(-ffp-contract=off)
# The simulator's lane loops need the first two, and Pango asks for the third. They are everyone's, since one
# precompiled header serves only targets that agree on them.
add_compile_options(-fno-math-errno -fno-trapping-math -pthread)
# GCC spends a sixth of its time on a large unit collecting garbage, unless it may first grow to this many KiB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)
add_compile_definitions(WARPWATCH_VERSION="${PROJECT_VERSION}")

if(WARPWATCH_SANITIZE)
    # The unit tests take longer to optimize than to run.
    set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
    if(WARPWATCH_SANITIZE MATCHES fuzzer)
        set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
    endif()
    add_compile_options(-fsanitize=${WARPWATCH_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${WARPWATCH_SANITIZE})
endif()

# warpwatch_library(NAME [EXCEPT REGEX] [USES ...] [PRIVATE ...]) makes the folder NAME a library, ww_NAME.
function(warpwatch_library name)
    cmake_parse_arguments(ARG "" "EXCEPT" "USES;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(ARG_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${ARG_EXCEPT})
    endif()
    add_library(ww_${name} STATIC ${sources})
    target_include_directories(ww_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(ww_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
    target_precompile_headers(ww_${name} REUSE_FROM ww_precompiled)
endfunction()

# The build tree finds its data where an installation does. The links are relative, so the tree can be moved.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warpwatch)
foreach(folder kernels captures devices shims docs)
    file(RELATIVE_PATH target ${PROJECT_BINARY_DIR}/share/warpwatch ${PROJECT_SOURCE_DIR}/${folder})
    file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/share/warpwatch/${folder} SYMBOLIC)
endforeach()
