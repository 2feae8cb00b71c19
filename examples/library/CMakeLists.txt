# Against an installed vmscope: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(slow_pauses C)

find_package(vmscope 1 REQUIRED)

add_executable(slow_pauses slow_pauses.c)
target_link_libraries(slow_pauses PRIVATE vmscope::vmscope)
