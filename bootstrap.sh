#!/usr/bin/env bash
# Takes a fresh machine to a working build in ./build.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
    cat <<END
usage: ./bootstrap.sh COMMAND [CONFIGURE_OPTION]...

  demo       build, then time a plain CBLAS program without and with the library
  check      build, then run the tests
  packages   only install what the tests need, and any further Debian packages named

On Debian and Ubuntu, missing packages are listed and then installed with apt-get.
END
}

# By their Debian names. PoCL is an OpenCL device that runs on the CPU.
for_demo=(autoconf automake libtool make gcc libc6-dev opencl-c-headers ocl-icd-libopencl1
    libinih-dev libxxhash-dev libopenblas-dev pocl-opencl-icd)
for_check=("${for_demo[@]}" libcmocka-dev libblas-test libblis4-pthread pkg-config)

install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Install your system's equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "About to install: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=600)
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
}

configure() {
    echo "Building in $PWD/build"
    [[ -x configure ]] || autoreconf -fi
    mkdir -p build
    (cd build && ../configure --quiet "$@")
}

build() { make -C build --silent -j "$(nproc)" "$@"; }

demo() {
    local size=4096 product=build/demo-product info
    info=$(build/shuntblas info)
    if ! grep -q '^ *type: *GPU' <<<"$info"; then
        size=1024
        echo "No GPU was found, so the device is PoCL, which runs OpenCL on the CPU."
        echo "This shows the device path at work. It is no speed-up."
    fi
    printf '\nWithout shuntblas:\n'
    build/examples/multiply $size --save $product
    printf '\nWith shuntblas:\n'
    LD_PRELOAD=build/.libs/libshuntblas.so SHUNTBLAS_MODE=gpu SHUNTBLAS_LOG=summary \
        build/examples/multiply $size --compare $product
    rm $product
}

case ${1:-} in
demo)
    install_packages "${for_demo[@]}"
    configure "${@:2}"
    build all examples
    demo
    ;;
check)
    install_packages "${for_check[@]}"
    configure "${@:2}"
    build check
    ;;
packages) install_packages "${for_check[@]}" "${@:2}" ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
