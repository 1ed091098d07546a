# Build with: rattler-build build --recipe recipe --channel conda-forge
package:
  name: terracast
  version: 0.1.0

source:
  path: ..

build:
  script: CMAKE_GENERATOR=Ninja python -m pip install . --no-build-isolation --no-deps --verbose

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.28
    - ninja
  # environment.yml says what each is for.
  host:
    - python
    - pip
    - nanobind 2.*
    - scikit-build-core 1.*
    - numpy 2.*
    - pandas
    - openblas 0.3.* openmp*
    - libblas * *openblas
    - llvm-openmp
    - libboost-headers 1.91.*
    - nanoflann 1.*
    - nlopt 2.*
    - libtorch 2.13.* cpu_generic*
    - liblightgbm 4.7.* cpu*
    - libnetcdf 4.10.* nompi*
    - libcurl 8.*
    - openssl 3.*
    - zlib-ng 2.*
    - zlib 1.*
    - libiconv 1.*
    - fast_float 8.*
    - xsimd 14.*
    - nlohmann_json 3.12.*
    - cli11 2.*
    - fmt 12.*
    - plotly 7.*
    - cartopy_offlinedata
    - pyshp
  run:
    - python
    - astropy-iers-data
    - libcurl >=8.4,<9
    - numpy >=2
    - pandas >=2.2
    - xarray
    - libopenblas 0.3.* openmp*
    - llvm-openmp
    - libtorch 2.13.* cpu_generic*
    - liblightgbm 4.7.*
    - tzdata

tests:
  - python:
      imports: [terracast]
      pip_check: false
  - script:
      - terracast eop predict --horizon 3d
      - test -f $PREFIX/lib/cmake/terracast/terracast-config.cmake

about:
  summary: Polar motion, tropospheric delay, crustal velocity, soil moisture and ozone, with calibrated intervals
  license: MIT
  license_file: LICENSE
