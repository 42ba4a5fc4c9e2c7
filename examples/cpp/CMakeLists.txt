cmake_minimum_required(VERSION 3.22)
project(tag_words LANGUAGES C CXX)

if(NOT TARGET hint::runtime)
  find_package(hint REQUIRED)
endif()
add_executable(tag_words tag_words.cpp)
target_link_libraries(tag_words PRIVATE hint::runtime)
