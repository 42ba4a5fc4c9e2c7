# Everything that builds hint and its Python package, for Linux machines without apt or root. See docs/install.md.
name: hint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - pkg-config
  - git
  - antlr=4.13
  - antlr-cpp-runtime=4.13
  - llvmdev=14
  - ncurses
  - eigen=3.4
  - nlohmann_json
  - cli11
  - fmt
  - libhwy
  - tbb-devel
  - re2
  - icu
  - libarchive
  - zlib
  - bzip2
  - coin-or-cbc
  - pugixml
  - python>=3.10
  - pip
  - numpy
  - nanobind
  - scikit-build-core
