# Does on a small scale what the cub baseline needs. CMake cannot recover from a CUDA compiler that fails, so that has to
# happen in a process of its own.
cmake_minimum_required(VERSION 3.22)
project(cub_trial LANGUAGES CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)
find_package(CUDAToolkit REQUIRED)
add_executable(trial trial.cu)
target_link_libraries(trial PRIVATE CUDA::cudart_static)
