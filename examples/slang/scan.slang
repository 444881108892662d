// A fixed number of long-lived workgroups, each with one long span of the array, reached through pointers.
//   slangc scan.slang -target spirv -fvk-use-entrypoint-name -o scan.spv
static const uint THREADS = 128;

struct Job {
  uint* source;
  uint* target;
  uint* totals;
  uint count;
  uint span;  // A multiple of THREADS.
};
[[vk::push_constant]] ConstantBuffer<Job> job;

groupshared uint sums[THREADS];

// Afterwards, sums holds the inclusive scan of the threads' values.
void scanGroup(uint thread, uint value) {
  for (uint step = 1; step < THREADS; step *= 2) {
    GroupMemoryBarrierWithGroupSync();
    sums[thread] = value;
    GroupMemoryBarrierWithGroupSync();
    if (thread >= step) value += sums[thread - step];
  }
  GroupMemoryBarrierWithGroupSync();
  sums[thread] = value;
  GroupMemoryBarrierWithGroupSync();
}

[shader("compute")]
[numthreads(THREADS, 1, 1)]
void sumSpans(uint3 group: SV_GroupID, uint thread: SV_GroupIndex) {
  uint end = min((group.x + 1) * job.span, job.count);
  uint sum = 0;
  for (uint i = group.x * job.span + thread; i < end; i += THREADS) sum += job.source[i];
  scanGroup(thread, sum);
  if (thread == 0) job.totals[group.x] = sums[THREADS - 1];
}

// There are at most THREADS spans.
[shader("compute")]
[numthreads(THREADS, 1, 1)]
void scanSpans(uint3 group: SV_GroupID, uint thread: SV_GroupIndex) {
  scanGroup(thread, thread < group.x ? job.totals[thread] : 0);
  uint carry = sums[THREADS - 1];
  uint end = min((group.x + 1) * job.span, job.count);
  for (uint first = group.x * job.span; first < end; first += THREADS) {
    uint i = first + thread;
    scanGroup(thread, i < end ? job.source[i] : 0);
    if (i < end) job.target[i] = carry + sums[thread];
    carry += sums[THREADS - 1];
  }
}
