# Run by CPack on the staged files. For an archive, it adds the shared libraries and fonts that the program needs.
#
# A library that a desktop shares with its drivers, such as X11's or GLib, must be the system's own where there is one:
# an older copy would break a newer Mesa. So those go in a folder that is searched after the system's, and serve only
# on machines that lack them. The C and C++ runtimes are never bundled.
if(NOT CPACK_GENERATOR STREQUAL "TXZ")
  return()
endif()

set(own "^lib(3MF|3mf|assimp|cmark|draco|fmt|heif|Iex|IlmThread|imagequant|Imath|isal|jpeg|kissfft|lo\\.|OpenEXR|polyclipping|rtmidi|spirv|stb|tbb|tinygltf|zip)")
set(runtime "^(ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so)")
set(top ${CPACK_TEMPORARY_DIRECTORY})
set(notices ${top}/share/doc/kiln/notices)
find_program(patchelf patchelf)
if(NOT patchelf)
  message(FATAL_ERROR "Making the archive needs patchelf; install the package of that name.")
endif()

# `libraries` is the way from the file's own folder to lib/kiln.
function(set_search_path file libraries)
  set(system /usr/lib/${CPACK_KILN_ARCHITECTURE}:/usr/lib64:/usr/lib)
  execute_process(COMMAND ${patchelf} --set-rpath "$ORIGIN/${libraries}:${system}:$ORIGIN/${libraries}/fallback" ${file}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Kiln loads these at their first use, so the program does not name them.
set(loaded libassimp.so.5 libheif.so.1 librsvg-2.so.2)
list(TRANSFORM loaded PREPEND /usr/lib/${CPACK_KILN_ARCHITECTURE}/)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${top}/bin/kiln MODULES ${loaded} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES ${runtime})
file(MAKE_DIRECTORY ${top}/lib/kiln/fallback)
foreach(library ${needed} ${loaded})
  cmake_path(GET library FILENAME name)
  if(name MATCHES "${own}")
    file(COPY_FILE ${library} ${top}/lib/kiln/${name})
    set_search_path(${top}/lib/kiln/${name} .)
  else()
    file(COPY_FILE ${library} ${top}/lib/kiln/fallback/${name})
    set_search_path(${top}/lib/kiln/fallback/${name} ..)
  endif()

  execute_process(COMMAND dpkg-query --search */${CPACK_KILN_ARCHITECTURE}*/${name} OUTPUT_VARIABLE owner
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${notices}/${package}.txt)
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package} \${source:Version}" ${package}
                  OUTPUT_VARIABLE source)
  file(APPEND ${notices}/sources.txt "${name}: Debian's source package ${source}\n")
endforeach()
set_search_path(${top}/bin/kiln ../lib/kiln)

# For title cards.
file(COPY /usr/share/fonts/opentype/inter/Inter-Medium.otf /usr/share/fonts/opentype/inter/Inter-Bold.otf
     DESTINATION ${top}/share/kiln/fonts)
