# A project that supplies Orrery's dependencies itself, since a cross compiler has none installed.
cmake_minimum_required(VERSION 3.22)
project(parent C CXX)

set(GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source")
set(HEADERS /usr/include CACHE PATH "The folder that holds boost/ and nlohmann/")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Those two are the same on every platform, but what lies beside them is this machine's C library.
function(import_headers target folder)
  set(include ${PROJECT_BINARY_DIR}/../include)
  cmake_path(NORMAL_PATH include)
  file(MAKE_DIRECTORY ${include})
  file(CREATE_LINK ${HEADERS}/${folder} ${include}/${folder} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${include})
endfunction()
import_headers(Boost::headers boost)
import_headers(nlohmann_json::nlohmann_json nlohmann)

function(add_googletest)
  set(BUILD_SHARED_LIBS OFF)
  add_subdirectory(${GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
endfunction()
add_googletest()

if(EMSCRIPTEN)
  # The tests have the file system of a browser, in memory, with copies of what they read.
  file(GLOB folders ${PROJECT_SOURCE_DIR}/../../*/fixtures)
  foreach(folder IN LISTS folders ITEMS /usr/share/zoneinfo)
    cmake_path(NORMAL_PATH folder)
    add_link_options(--embed-file=${folder})
  endforeach()
  add_link_options(-sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSTACK_SIZE=1MB)
endif()

foreach(part FORMATS INSPECT SAMPLES TESTING TESTS)
  set(ORRERY_${part} ON)
endforeach()
enable_testing()
add_subdirectory(../../.. orrery)
