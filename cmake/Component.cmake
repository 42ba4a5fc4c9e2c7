function(hint_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
                         $<$<BOOL:${HINT_WERROR}>:-Werror>)
endfunction()

# Makes `#include "<folder>/x.h"` work for `target` and its dependants, and for nobody else: the include
# path holds a link to this one folder, so an include against the direction of the dependencies fails.
function(hint_expose_folder target folder)
  file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${folder})
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET relative PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${folder} ${root}/${relative} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# hint_component(folder [PUBLIC libs...] [PRIVATE libs...]) builds the folder's sources as hint_<folder>.
function(hint_component folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(hint_${folder} STATIC ${sources})
  hint_expose_folder(hint_${folder} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  hint_warnings(hint_${folder})
  target_link_libraries(hint_${folder} ${ARGN})
endfunction()
