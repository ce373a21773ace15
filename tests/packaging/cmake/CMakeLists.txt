cmake_minimum_required(VERSION 3.16)
project(consumer C CXX Fortran)

find_package(gpucompute 0.1 REQUIRED)

add_executable(from_c ../saxpy.c)
target_link_libraries(from_c gpucompute::gpucompute)

add_executable(from_cxx ../squares.cpp)
target_link_libraries(from_cxx gpucompute::static)

add_executable(from_fortran ../heat.f90 "${gpucompute_FORTRAN_MODULE}")
target_link_libraries(from_fortran gpucompute::gpucompute)
