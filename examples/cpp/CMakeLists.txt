cmake_minimum_required(VERSION 3.28)
project(next_pole LANGUAGES CXX)

find_package(terracast REQUIRED)

add_executable(next_pole next_pole.cpp)
target_link_libraries(next_pole PRIVATE terracast::terracast)
