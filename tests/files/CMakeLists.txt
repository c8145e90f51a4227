# These need the processes and users of POSIX. tests/ports has those for every platform.
if(NOT has_posix)
  return()
endif()
orrery_test_folder()

# The linker sends the library's system calls through faults.cpp, which can make any of them fail.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  orrery_test_program(files_faults_test files faults.cpp orrery_hidden)
  foreach(call close fchmod fchown flock fremovexattr fstat fstatat fsync getxattr openat read
               readlink renameat stat unlinkat write)
    target_link_options(files_faults_test PRIVATE "LINKER:--wrap=${call}")
  endforeach()
endif()
