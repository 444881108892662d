#include <cub/device/device_scan.cuh>

__global__ void nothing() {}

int main() { nothing<<<1, 1>>>(); }
