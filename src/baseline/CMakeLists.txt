add_library(baseline STATIC cpu.cpp)
target_link_libraries(baseline PUBLIC scan platform)

if(SCANBENCH_CUB AND CMAKE_CUDA_COMPILER)
  # The static runtime opens the driver at its first call, so the tool starts on machines without CUDA.
  add_library(cuda_kernels STATIC cub_scan.cu cuda_harness.cu)
  target_include_directories(cuda_kernels PRIVATE ..)
  target_link_libraries(cuda_kernels PUBLIC CUDA::cudart_static)
  target_sources(baseline PRIVATE cub.cpp)
  target_link_libraries(baseline PRIVATE cuda_kernels)
else()
  target_sources(baseline PRIVATE no_cub.cpp)
endif()
