# What the project's own targets have in common. Nothing here reaches a user's targets.

# Whether programs have POSIX's processes, users, sockets and terminals.
set(has_posix OFF)
if(UNIX AND NOT EMSCRIPTEN)
  set(has_posix ON)
endif()

# What a program that uses Boost.Asio links.
set(asio_libraries Boost::headers)
if(WIN32)
  list(APPEND asio_libraries ws2_32 mswsock)
endif()

function(orrery_strict target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  if(MSVC)
    # 5030 is for the attributes of GCC.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /wd5030)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wformat=2
      -Wimplicit-fallthrough -Wundef
      $<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual>
      $<$<BOOL:${ORRERY_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees an overlap inside libstdc++'s "text" + std::string where there is none.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# Each operation on doubles is rounded by itself, and once, as it is on x86-64.
function(orrery_exact_doubles target)
  if(MSVC)
    return()
  endif()
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT EMSCRIPTEN AND
     CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|X86|x86_64|AMD64)$")
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  endif()
endfunction()

# Gives a library this platform's side of support/os.h.
function(orrery_add_platform target)
  set(names posix_access posix_read posix_replace posix_system posix_target)
  if(WIN32)
    set(names windows)
  elseif(EMSCRIPTEN)
    list(APPEND names emscripten_lock)
  else()
    list(APPEND names posix_lock)
  endif()
  list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/kernel/support/)
  list(TRANSFORM names APPEND .cpp)
  target_sources(${target} PRIVATE ${names})
  # In a unity build, the macros of windows.h must reach no other file.
  set_source_files_properties(${names} PROPERTIES UNITY_GROUP platform)
endfunction()

# Makes orrery::<name> from the sources in the given folders of kernel/.
function(orrery_library target name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/kernel/)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/support/(posix_[a-z_]+|emscripten_[a-z_]+|windows)\\.cpp$")
  add_library(${target} ${sources})
  add_library(orrery::${name} ALIAS ${target})
  orrery_strict(${target})
  orrery_exact_doubles(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/kernel)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    DEFINE_SYMBOL orrery_EXPORTS
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  # With CMAKE_UNITY_BUILD, as in the presets, each folder is one translation unit. Most of the time
  # of building and linting goes on the same few headers.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(BUILD_SHARED_LIBS AND UNIX AND NOT APPLE)
    set(exports ${PROJECT_SOURCE_DIR}/kernel/cmake/exports.map)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
    if(NOT target STREQUAL "orrery")
      # It finds liborrery beside itself, wherever the two are installed.
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
    endif()
  endif()
endfunction()

# Adds each folder beneath the current one that has a CMakeLists.txt.
function(orrery_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
