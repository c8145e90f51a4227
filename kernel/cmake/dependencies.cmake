# What the library cannot do without. A parent project's own targets are used in place of a package.
# docs/embedding.md states the same least versions.

function(orrery_require_compiler id least)
  if(CMAKE_CXX_COMPILER_ID STREQUAL id AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS least)
    message(FATAL_ERROR
      "Orrery needs ${id} ${least} or later, but the compiler is ${CMAKE_CXX_COMPILER_VERSION}.")
  endif()
endfunction()
orrery_require_compiler(GNU 11)
# An older Clang cannot compile libstdc++'s views.
orrery_require_compiler(Clang 16)
orrery_require_compiler(AppleClang 15)
orrery_require_compiler(MSVC 19.30)

# A function, so that these settings reach only Abseil.
function(orrery_fetch_abseil)
  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(ABSL_PROPAGATE_CXX_STD ON)
  # An installed Orrery is of no use without the Abseil that it was built with.
  set(ABSL_ENABLE_INSTALL ${ORRERY_INSTALL})
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  include(FetchContent)
  FetchContent_Declare(absl
    URL https://github.com/abseil/abseil-cpp/archive/refs/tags/20240722.0.tar.gz
    URL_HASH SHA256=f50e5ac311a81382da7fa75b97310e4b9006474f9560ac46f54a9967f07d4ae3)
  FetchContent_MakeAvailable(absl)
  # Its headers are not held to Orrery's warnings.
  get_target_property(config absl::config ALIASED_TARGET)
  set_property(TARGET ${config} APPEND PROPERTY
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${absl_SOURCE_DIR}>)
  if(NOT ORRERY_INSTALL)
    set_property(DIRECTORY ${absl_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

function(orrery_find_abseil)
  set(least 20220623)
  set(advice "Install one, or pass -DORRERY_FETCH_ABSEIL=ON to build it from source.")
  # Asked for a version, Abseil's package would accept only that very one.
  find_package(absl CONFIG QUIET)
  if(NOT absl_FOUND)
    message(FATAL_ERROR "Orrery needs Abseil ${least} or later, and found none. ${advice}")
  elseif(absl_VERSION AND absl_VERSION VERSION_LESS least)
    message(FATAL_ERROR
      "Orrery needs Abseil ${least} or later, but ${absl_DIR} has ${absl_VERSION}. ${advice}")
  endif()
  set(absl_VERSION ${absl_VERSION} PARENT_SCOPE)
endfunction()

# Emscripten compiles without catching unless it is told to, and every part of a program must agree.
if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions)
endif()

if(TARGET absl::status)
  # A program can have only one Abseil.
elseif(ORRERY_FETCH_ABSEIL)
  orrery_fetch_abseil()
else()
  orrery_find_abseil()
endif()
if(NOT TARGET Boost::headers)
  find_package(Boost 1.74 CONFIG REQUIRED)
endif()
find_package(Threads REQUIRED)
