# CPack runs this on the staged files. For the tarball it adds every library but the C and C++ runtimes, the
# fonts, and their licences, so that it runs where none of them is installed.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
    return()
endif()

set(stage ${CPACK_TEMPORARY_DIRECTORY})
set(bundled ${stage}/lib/warpwatch/bundled)
set(runtime ${stage}/lib/warpwatch/libwarpwatch_runtime.so)
find_program(patchelf patchelf REQUIRED)

function(search_in file folder)
    execute_process(COMMAND ${patchelf} --set-rpath ${folder} ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Copies `file` with the licence of the Debian package that it came from.
function(bundle file folder)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} real)
    file(MAKE_DIRECTORY ${folder} ${stage}/share/doc/warpwatch/bundled)
    file(COPY_FILE ${real} ${folder}/${name})
    string(REGEX REPLACE "^/usr" "*" pattern ${real})
    execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(NOT EXISTS /usr/share/doc/${package}/copyright)
        message(WARNING "Found no licence for ${name}. Add it before passing the tarball on.")
        return()
    endif()
    file(COPY_FILE /usr/share/doc/${package}/copyright ${stage}/share/doc/warpwatch/bundled/${package}.txt)
endfunction()

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${stage}/bin/warpwatch MODULES ${runtime}
     RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|mvec|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
foreach(library ${libraries})
    bundle(${library} ${bundled})
    cmake_path(GET library FILENAME name)
    search_in(${bundled}/${name} $ORIGIN)
endforeach()
search_in(${stage}/bin/warpwatch $ORIGIN/../lib/warpwatch/bundled)
search_in(${runtime} $ORIGIN/bundled)
file(GLOB licences /usr/share/common-licenses/*)
file(COPY ${licences} DESTINATION ${stage}/share/doc/warpwatch/bundled/common-licenses)

if(CPACK_WARPWATCH_VIZ)
    foreach(font Inter-Regular.otf Inter-SemiBold.otf JetBrainsMono-Regular.ttf NotoSansCJK-Regular.ttc
                 NotoSansCJK-Bold.ttc)
        file(GLOB_RECURSE found /usr/share/fonts/${font})
        if(NOT found)
            message(FATAL_ERROR "The tarball needs the font ${font}. scripts/setup installs it.")
        endif()
        list(GET found 0 file)
        bundle(${file} ${stage}/share/warpwatch/fonts)
    endforeach()
endif()
