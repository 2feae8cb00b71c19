# Against an installed vmscope: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(toy_gc C)

find_package(vmscope-recorder 1 REQUIRED)

add_executable(toy_gc toy_gc.c)
target_link_libraries(toy_gc PRIVATE vmscope::recorder) # or vmscope::recorder_static
