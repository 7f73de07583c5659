cmake_minimum_required(VERSION 3.16)
project(multiply C)

find_package(weft REQUIRED)
add_executable(multiply multiply.c)
target_link_libraries(multiply weft::weft)
add_executable(quantized quantized.c)
target_link_libraries(quantized weft::weft)
