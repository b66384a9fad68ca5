# A C++ program with a solver of its own, which here is the template.
#   cmake -B build -DCMAKE_PREFIX_PATH=/where/silt/is && cmake --build build
#   build/balls ../../plugins/template/scene.yaml
cmake_minimum_required(VERSION 3.16)
project(balls C CXX)
option(LINK_STATICALLY "Put silt and the solver inside the program" OFF)

find_package(silt 0.1 REQUIRED)

set(solver ../../plugins/template/template.c ../../plugins/template/template.glsl)
add_executable(balls balls.cpp)
target_compile_features(balls PRIVATE cxx_std_17)
if(LINK_STATICALLY)
  silt_add_solver(template STATIC ${solver})
  target_link_libraries(balls PRIVATE template silt::solvers_static silt::io_static)
else()
  silt_add_solver(template ${solver})
  add_dependencies(balls template)
  target_compile_definitions(balls PRIVATE SOLVER_FOLDER="$<TARGET_FILE_DIR:template>")
  target_link_libraries(balls PRIVATE silt::io)
endif()
