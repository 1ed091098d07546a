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
  - eigen=5.0 # for its FFT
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
  - libcurl=8.*
  - zlib=1.*
  - libiconv=1.*
  - fast_float=8.*
  - nlohmann_json=3.12
  - astropy-iers-data # IERS C04, finals2000A and leap seconds
  # Command line
  - cli11=2.*
  - fmt=12.*
  # Tests and linters
  - python=3.13
  - gtest=1.*
  - pytest
  - astropy-base # reads our finals files in the tests
  - xarray # opens our grids in the tests
  - scipy # its NetCDF reader, independent of the library that writes them
  - clang-tools=22.*
  - clang-22 # its built-in headers; clang-tidy parses nothing without them
  - ruff
  - mypy
