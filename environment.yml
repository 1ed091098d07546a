name: terracast
channels:
  - conda-forge
dependencies:
  # Toolchain
  - cxx-compiler=2.0
  - gxx=15
  - cmake=4.*
  - ninja=1.*
  - ccache=4.*
  - binutils # otherwise CMake takes ar and ranlib from the host
  # Numerics
  - openblas=0.3.*=openmp*
  - libblas=*=*openblas
  - llvm-openmp # the one OpenMP runtime: LibTorch requires it
  - libboost-headers=1.91
  - nanoflann=1.*
  - nlopt=2.*
  # Learning. Keep the build strings: they rule out the CUDA and MKL builds.
  - libtorch=2.13.*=cpu_generic*
  - liblightgbm=4.7.*=cpu*
  # Input and output
  - libnetcdf=4.10.*=nompi*
  - libcurl>=8.4,<9 # from 8.4 the size limit also stops a download in progress
  - openssl=3.* # SHA-256
  - zlib-ng=2.* # reads gzip at twice the speed of zlib
  - zlib=1.* # writes it: zlib-ng gives up at a short write, and so cannot name the cause
  - libiconv=1.*
  - fast_float=8.*
  - xsimd=14.*
  - nlohmann_json=3.12
  - astropy-iers-data # IERS C04, finals2000A and leap seconds
  # Command line
  - cli11=2.*
  - fmt=12.*
  # Reports: built into the library
  - plotly=7.* # for plotly.min.js
  - cartopy_offlinedata # Natural Earth's coastlines
  - pyshp
  # Python package
  - python=3.13
  - pip
  - nanobind=2.*
  - scikit-build-core=1.*
  - numpy=2.*
  - pandas
  - xarray
  - distributed
  # Tests and linters
  - gtest=1.*
  - pytest
  - astropy-base # reads our finals files in the tests
  - scipy # reads our grids, independently of the library that writes them
  - lightgbm=4.7.*
  - clang-tools=22.*
  - clang-22 # its built-in headers; clang-tidy parses nothing without them
  - ruff
  - mypy
  - pandas-stubs
