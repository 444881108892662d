// For the lanes of a subgroup that trade through shared memory: what any has written before it, all may read after it.
#extension GL_KHR_memory_scope_semantics : require

void wait_for_lanes() {
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}
