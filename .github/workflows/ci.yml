name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: bash .ci/run
  debian-13:
    runs-on: ubuntu-latest
    container: debian:13
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: ./dev demo --virtual && ./dev test
  least-compilers:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        compiler: [g++-11, clang++-16]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates clang-16 g++-11 git
      - uses: actions/checkout@v4
      - run: CXX=${{ matrix.compiler }} ./dev test
  ports:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        port: [windows, windows-dll, wasm, aarch64, i386, s390x]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - if: matrix.port == 'wasm'
        uses: mamba-org/setup-micromamba@v2
      - run: ./dev ports ${{ matrix.port }}
  native:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'macOS'
        run: brew install abseil boost googletest nlohmann-json
      - if: runner.os == 'Windows'
        run: |
          vcpkg install --triplet x64-windows-static-md abseil boost-crc boost-endian boost-headers \
            boost-heap boost-histogram boost-locale boost-multiprecision gtest nlohmann-json
          python -m pip install --target "$RUNNER_TEMP/zones" tzdata
          {
            echo "CMAKE_PREFIX_PATH=$VCPKG_INSTALLATION_ROOT/installed/x64-windows-static-md"
            echo "TZDIR=$RUNNER_TEMP/zones/tzdata/zoneinfo"
          } >>"$GITHUB_ENV"
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release -DORRERY_TESTS=ON -DORRERY_SAMPLES=OFF
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --output-on-failure --parallel 3
