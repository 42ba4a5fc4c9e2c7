# find_package(hint) gives the target hint::runtime: all of hint but the compiler, and so without ANTLR.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
