cmake_minimum_required(VERSION 4.4)
project(multiply C)
set(CMAKE_C_STANDARD 23)

find_package(weft REQUIRED)
add_executable(multiply multiply.c)
target_link_libraries(multiply weft::weft)
add_executable(quantized quantized.c)
target_link_libraries(quantized weft::weft)
