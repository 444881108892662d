// Reduce, then scan, with wave intrinsics. A partition is 1024 elements.
#define THREADS 128
#define ITEMS 8

cbuffer Constants : register(b0) {
  uint g_count;
  uint g_partitions;
};
StructuredBuffer<uint> Source : register(t0);
RWStructuredBuffer<uint> Dest : register(u0);
RWStructuredBuffer<uint> Totals : register(u1);

groupshared uint s_waves[THREADS];

// The sum over the threads before this one. It counts on waves being made of neighbouring threads.
uint GroupPrefixSum(uint thread, uint value) {
  uint wave = thread / WaveGetLaneCount();
  uint total = WaveActiveSum(value);
  uint prefix = WavePrefixSum(value);
  if (WaveIsFirstLane()) s_waves[wave] = total;
  GroupMemoryBarrierWithGroupSync();
  for (uint earlier = 0; earlier < wave; ++earlier) prefix += s_waves[earlier];
  return prefix;
}

uint SumItems(uint first) {
  uint sum = 0;
  for (uint i = first; i < min(first + ITEMS, g_count); ++i) sum += Source[i];
  return sum;
}

// The host clears Totals first.
[numthreads(THREADS, 1, 1)]
void Reduce(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
  uint total = WaveActiveSum(SumItems(id.x * ITEMS));
  if (WaveIsFirstLane()) InterlockedAdd(Totals[group.x], total);
}

[numthreads(THREADS, 1, 1)]
void ScanTotals(uint thread : SV_GroupIndex) {
  uint share = (g_partitions + THREADS - 1) / THREADS;
  uint end = min((thread + 1) * share, g_partitions);
  uint sum = 0;
  for (uint i = thread * share; i < end; ++i) sum += Totals[i];
  uint running = GroupPrefixSum(thread, sum);
  for (uint j = thread * share; j < end; ++j) {
    uint total = Totals[j];
    Totals[j] = running;
    running += total;
  }
}

[numthreads(THREADS, 1, 1)]
void Scan(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  uint first = id.x * ITEMS;
  uint running = Totals[group.x] + GroupPrefixSum(thread, SumItems(first));
  for (uint i = first; i < min(first + ITEMS, g_count); ++i) {
    running += Source[i];
    Dest[i] = running;
  }
}
