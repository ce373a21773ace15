#!/usr/bin/env bash
# run.sh BUILD: takes the last commit from git and as a source archive, and uses the library from C,
# C++ and Fortran in each way that the manual describes, in a folder outside the checkout.
# shellcheck disable=SC2046 # pkg-config's output is meant to be split
set -euo pipefail
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
checkout=$(realpath "$(dirname "$0")/../..")
cp -r "$checkout"/tests/packaging/{bundle.c,cmake,meson,squares.cpp} "$checkout"/examples/{saxpy.c,heat.f90} "$work"
cd "$work"
warnings=(-Wall -Wextra -Wpedantic -Werror)

step() {
    echo "--- $1"
    "${@:2}" >log 2>&1 &
    wait $! || { cat log && exit 1; }
}

use_uninstalled() {
    cc saxpy.c $(PKG_CONFIG_PATH=$build/meson-uninstalled pkg-config --cflags --libs gpucompute) -o uninstalled
    LD_LIBRARY_PATH=$build/src ./uninstalled
}

use_wrap() {
    mkdir meson/subprojects
    printf '[wrap-git]\nurl = file://%s\nrevision = head\n[provide]\ndependency_names = gpucompute\n' \
        "$checkout" >meson/subprojects/gpucompute.wrap
    meson setup as-subproject meson --force-fallback-for gpucompute
    meson compile -C as-subproject
    for language in c cxx fortran; do "as-subproject/from_$language"; done
    rm -rf as-subproject meson/subprojects
}

# Without most backends, as on a machine that lacks their headers.
install_archive() {
    rm -rf "$build/meson-dist"
    meson dist -C "$build" --no-tests --allow-dirty
    mkdir source
    tar -xf "$build"/meson-dist/gpucompute-*.tar.xz -C source --strip-components 1
    meson setup archive source --prefix "$work/prefix" --libdir lib \
        --buildtype plain --auto-features disabled -Dopencl=enabled -Dtool=enabled -Dwerror=true \
        -Dicd=enabled
    meson install -C archive
    meson install -C archive --destdir "$work/plain"
    test ! -e plain/etc
    meson configure archive -Dicd_register=true
    meson install -C archive --destdir "$work/registered"
    OCL_ICD_VENDORS=registered/etc/OpenCL/vendors clinfo --list | grep -A1 libgpucompute | grep Device
    rm -r archive source
}

check_installed_files() {
    prefix/bin/gpucompute devices --json | python3 -c '
import json, sys
report = json.load(sys.stdin)
assert report["devices"][0]["compute_units"] > 0
assert "built without" in report["backends"][0]["reason"]'
    cmp prefix/share/gpucompute/api.json "$checkout/bindings/api.json"
    test -s prefix/share/man/man1/gpucompute.1
    test -z "$(readelf -d prefix/lib/libgpucompute.so.1 | grep NEEDED | grep -Ev 'lib(c|m|dl|pthread)\.so|ld-linux')"
    test -z "$(nm -g --defined-only prefix/lib/libgpucompute.a | grep ' [A-Z] ' | grep -v ' gpc_')"
    for header in prefix/include/gpucompute/*.h; do
        echo "#include <${header#prefix/include/}>" >alone.c
        cc -std=c11 "${warnings[@]}" -Iprefix/include -fsyntax-only alone.c
        c++ -std=c++17 "${warnings[@]}" -Iprefix/include -fsyntax-only -x c++ alone.c
    done
}

use_pkg_config() {
    export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
    cc "${warnings[@]}" saxpy.c $(pkg-config --cflags --libs gpucompute) -o shared_c
    c++ "${warnings[@]}" squares.cpp $(pkg-config --cflags --libs gpucompute) -o shared_cxx
    cc saxpy.c $(pkg-config --static --cflags --libs gpucompute | sed 's/-lgpucompute/-l:libgpucompute.a/') -o static_c
    gfortran -std=f2018 "${warnings[@]}" "$(pkg-config --variable=fortran_dir gpucompute)/gpucompute.f90" heat.f90 \
        $(pkg-config --libs gpucompute) -o shared_fortran
    "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" -x cu -Werror all-warnings -c squares.cpp $(pkg-config --cflags gpucompute)
    for language in c cxx fortran; do LD_LIBRARY_PATH=$work/prefix/lib "./shared_$language"; done
    ./static_c
}

use_cmake() {
    mv prefix 'moved prefix'
    cmake -S cmake -B by-cmake -G Ninja -DCMAKE_PREFIX_PATH="$work/moved prefix"
    cmake --build by-cmake
    for language in c cxx fortran; do "by-cmake/from_$language"; done
}

run_opencl_program() {
    'moved prefix/bin/gpucompute' opencl clinfo --list | grep -A1 libgpucompute | grep Device
}

compile_in_helper() {
    cc bundle.c -I'moved prefix/include' 'moved prefix/lib/libgpucompute.a' -pthread -ldl -lm -o static_bundle
    echo 'kernel void k() {}' | env -i 'moved prefix/bin/gpucompute' compile - -t spirv -o moved.gpc
    rm -r 'moved prefix'
    env -i ./static_bundle
}

step "pkg-config, before installing" use_uninstalled
step "a Meson wrap of the git repository" use_wrap
step "meson dist and meson install" install_archive
step "the installed files" check_installed_files
step pkg-config use_pkg_config
step "CMake, after moving the installation" use_cmake
step "an OpenCL program, after moving it" run_opencl_program
step "the compilers' process, moved and static" compile_in_helper
