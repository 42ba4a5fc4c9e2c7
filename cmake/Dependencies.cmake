# The libraries that the runtime links. The installed CMake package reads this file too. All come from the
# system: `./dev` lists Debian's packages, and environment.yml conda-forge's.
if(TARGET LLVM::Support)
  return()
endif()

# A conda environment's compiler goes with its libraries, one of which names the environment as PREFIX.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" conda_at)
if(DEFINED ENV{CONDA_PREFIX} AND conda_at EQUAL 0)
  list(PREPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
  set(PKG_CONFIG_ARGN --define-variable=PREFIX=$ENV{CONDA_PREFIX})
  set(CMAKE_INSTALL_RPATH $ENV{CONDA_PREFIX}/lib)
endif()

# Sets `variable` to the static library for programs, where there is one, since every shared library slows
# their start; and to the shared one for modules, since a system's archives are seldom position-independent.
function(hint_find_library variable name)
  find_library(HINT_SHARED_${name} NAMES ${name} HINTS ${ARGN} REQUIRED)
  find_library(HINT_STATIC_${name} NAMES lib${name}.a ${name} NAMES_PER_DIR HINTS ${ARGN} REQUIRED)
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  set(${variable} "$<IF:${is_program},${HINT_STATIC_${name}},${HINT_SHARED_${name}}>" PARENT_SCOPE)
endfunction()

find_package(Eigen3 3.3 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(pugixml REQUIRED)

pkg_check_modules(CBC REQUIRED cbc osi-clp coinutils)
add_library(Cbc::Cbc INTERFACE IMPORTED)
target_include_directories(Cbc::Cbc INTERFACE ${CBC_INCLUDE_DIRS})
target_link_directories(Cbc::Cbc INTERFACE ${CBC_LIBRARY_DIRS})
foreach(library IN LISTS CBC_LIBRARIES)
  if(library MATCHES "^(Cbc|Cgl|Clp|Osi|Coin)")
    hint_find_library(library ${library} ${CBC_LIBRARY_DIRS})
  endif()
  target_link_libraries(Cbc::Cbc INTERFACE ${library})
endforeach()

# LLVM Support is linked statically: loading the shared LLVM would dominate the start-up time.
find_program(LLVM_CONFIG NAMES llvm-config-14 llvm-config NAMES_PER_DIR REQUIRED)
function(ask_llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_archives --link-static --libfiles support)
find_library(TERMINFO_LIBRARY tinfo REQUIRED)
add_library(LLVM::Support INTERFACE IMPORTED)
target_include_directories(LLVM::Support INTERFACE ${llvm_headers})
target_link_libraries(LLVM::Support INTERFACE ${llvm_archives} ${TERMINFO_LIBRARY} ${CMAKE_DL_LIBS})
